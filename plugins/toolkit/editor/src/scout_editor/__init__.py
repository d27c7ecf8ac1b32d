"""The one way to edit a dossier or scout.yaml. The public names are those in `api`."""

__all__: list[str] = []
