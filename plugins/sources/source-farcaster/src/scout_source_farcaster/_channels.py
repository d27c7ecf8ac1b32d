"""The parent URLs under which a hub keeps a channel's casts."""

_OLDER = {
    "degen": "chain://eip155:7777777/erc721:0x5d6a07d07354f8793d1ca06280c4adf04767ad7e",
    "design": "chain://eip155:7777777/erc721:0x22be981fb87effbe6780b34a6fe1dfc14a00ec8e",
    "dev": "chain://eip155:1/erc721:0x7dd4e31f1530ac682c8ea4d8016e95773e08d8b0",
    "ethereum": "https://ethereum.org",
    "farcaster": "chain://eip155:7777777/erc721:0x4f86113fc3e9783cf3ec9a552cbb566716a57628",
    "food": "chain://eip155:1/erc721:0xec0ba367a6edf483a252c3b093f012b9b1da8b3f",
    "founders": "https://farcaster.group/founders",
    "memes": "chain://eip155:1/erc721:0xfd8427165df67df6d7fd689ae67c8ebf56d9ca61",
    "purple": "chain://eip155:1/erc721:0xa45662638e9f3bbb7a6fecb4b17853b7ba0f3a60",
}

WHERE_TO_LOOK = "https://api.farcaster.xyz/v1/channel?channelId="


def parent_urls(channel: str) -> dict[str, str]:
    """Each under a name for the user. A hub has no list of channels, so the best known of those
    that predate the usual URL are listed here."""
    if ":" in channel:
        return {f"channel {channel}": channel}
    id = channel.strip("/")
    urls = {f"channel {channel}": f"https://warpcast.com/~/channel/{id}"}
    return urls | ({f"channel {channel}, under its first URL": _OLDER[id]} if id in _OLDER else {})
