"""The part of a text that the model reads."""


def prose(text: str) -> str:
    return text
