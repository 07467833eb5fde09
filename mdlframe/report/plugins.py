"""What is installed."""

import dataclasses

from rich.console import Group, RenderableType

from mdlframe.arrays import Json
from mdlframe.registry import Registry
from mdlframe.report.terminal import grid, text


def plugins_json(registry: Registry) -> Json:
    listing: Json = {
        kind: [
            {"name": r.name, "plugin": catalogue.plugin_of[r.name], "summary": r.summary}
            for r in catalogue
        ]
        for kind in ("compressors", "miners", "readers")
        for catalogue in [getattr(registry, kind)]
    }
    for entry, compressor in zip(listing["compressors"], registry.compressors, strict=True):
        defaults = compressor.options()
        entry["takes"] = compressor.takes
        entry["options"] = [
            {
                "name": field.name,
                "default": value if isinstance(value, int | float | None) else str(value),
                "help": field.metadata.get("help", ""),
            }
            for field in dataclasses.fields(defaults)
            for value in [getattr(defaults, field.name)]
        ]
    for entry, reader in zip(listing["readers"], registry.readers, strict=True):
        entry["makes"] = reader.makes
    return listing | {"skipped": registry.skipped}


def plugins_report(listing: Json) -> RenderableType:
    parts: list[RenderableType] = []
    for kind in ("compressors", "miners", "readers"):
        rows = []
        for entry in listing[kind]:
            about = [text(entry["summary"]) + text(f" (plugin {entry['plugin']})", "dim")]
            settings = [
                (text(f"--set {o['name']}={_typed(o['default'])}", "cyan"), text(o["help"]))
                for o in entry.get("options", ())
            ]
            rows.append((text(f"  {entry['name']}", "bold"), Group(*about, grid("<~", settings))))
        parts += [text(f"{kind.capitalize()} (--{kind[:-1]} NAME)", "bold"), grid("<~", rows)]
    skipped = (text(f"Skipped {name}: {why}", "yellow") for name, why in listing["skipped"].items())
    return Group(*parts, *skipped)


def _typed(default: Json) -> str:
    return str(default).lower() if isinstance(default, bool) else "" if default is None else default
