"""Adding lookups to a GSUB or GPOS table, beside those that it has.

fontTools' feature compiler replaces these tables whole, and a font would lose its ligatures.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables import otTables

_DEFAULT, _NO_FEATURE = "dflt", 0xFFFF


class _Feature(NamedTuple):
    tag: str
    lookups: tuple[int, ...]
    parameters: Any = None
    required: bool = False


def _record(kind: Any, **fields: Any) -> Any:
    made = kind()
    vars(made).update(fields)
    return made


class FeatureTable:
    def __init__(self, font: TTFont, tag: str, scripts: Iterable[str]) -> None:
        """The `scripts` are added. Each begins with the features that its text had without it."""
        self._font, self._tag = font, tag
        old = font[tag].table if tag in font else None
        self._lookups = list(old.LookupList.Lookup) if old and old.LookupList else []
        self._parameters: dict[int, Any] = {}
        self._systems = self._read(old) if old and old.ScriptList and old.FeatureList else {}
        inherited = next((self._systems[s] for s in ("DFLT", "latn") if s in self._systems), {})
        for script in ("DFLT", *scripts):
            own = {name: list(features) for name, features in inherited.items()}
            self._systems.setdefault(script, own).setdefault(_DEFAULT, [])
        self._changed = False

    def _read(self, table: Any) -> dict[str, dict[str, list[_Feature]]]:
        def feature(index: int, required: bool = False) -> _Feature:
            record = table.FeatureList.FeatureRecord[index]
            found = record.Feature
            self._parameters[index] = found.FeatureParams
            source = index if found.FeatureParams else None
            return _Feature(record.FeatureTag, tuple(found.LookupListIndex), source, required)

        def features(system: Any) -> list[_Feature]:
            required = [system.ReqFeatureIndex] * (system.ReqFeatureIndex != _NO_FEATURE)
            return [*map(feature, system.FeatureIndex), *(feature(n, True) for n in required)]

        systems = {}
        for record in table.ScriptList.ScriptRecord:
            named = {entry.LangSysTag: entry.LangSys for entry in record.Script.LangSysRecord}
            named[_DEFAULT] = record.Script.DefaultLangSys or named.get(_DEFAULT)
            systems[record.ScriptTag] = {
                name: features(system) if system else [] for name, system in named.items()
            }
        return systems

    def has(self, tag: str, script: str) -> bool:
        return any(feature.tag == tag for feature in self._systems[script][_DEFAULT])

    def hold(self, lookup: Any) -> int:
        """Its index. Only another lookup will call it."""
        self._lookups.append(lookup)
        self._changed = True
        return len(self._lookups) - 1

    def add(self, tag: str, lookup: Any, languages: Iterable[str] = ()) -> None:
        """To a feature in every script, for some languages or for all."""
        index = self.hold(lookup)
        for systems in self._systems.values():
            for name in languages:
                systems.setdefault(name, list(systems[_DEFAULT]))
            for name in languages or systems:
                found = systems[name]
                at = next((n for n, f in enumerate(found) if f.tag == tag and not f.required), None)
                if at is None:
                    found.append(_Feature(tag, (index,)))
                else:
                    found[at] = found[at]._replace(lookups=(*found[at].lookups, index))

    def store(self) -> None:
        if not self._changed:
            return
        every = (f for systems in self._systems.values() for fs in systems.values() for f in fs)
        ordered = sorted(dict.fromkeys(every), key=lambda feature: feature.tag)
        number = {feature: n for n, feature in enumerate(ordered)}

        def system(features: list[_Feature]) -> Any:
            return _record(
                otTables.LangSys,
                LookupOrder=None,
                ReqFeatureIndex=next((number[f] for f in features if f.required), _NO_FEATURE),
                FeatureIndex=[number[f] for f in features if not f.required],
            )

        def script(tag: str) -> Any:
            systems = self._systems[tag]
            named = [
                _record(otTables.LangSysRecord, LangSysTag=name, LangSys=system(systems[name]))
                for name in sorted(systems.keys() - {_DEFAULT})
            ]
            body = _record(
                otTables.Script, DefaultLangSys=system(systems[_DEFAULT]), LangSysRecord=named
            )
            return _record(otTables.ScriptRecord, ScriptTag=tag, Script=body)

        def feature(found: _Feature) -> Any:
            body = _record(
                otTables.Feature,
                FeatureParams=self._parameters.get(found.parameters),
                LookupListIndex=list(found.lookups),
            )
            return _record(otTables.FeatureRecord, FeatureTag=found.tag, Feature=body)

        self._font[self._tag] = table = newTable(self._tag)
        scripts = [script(tag) for tag in sorted(self._systems)]
        table.table = _record(
            getattr(otTables, self._tag),
            Version=0x10000,
            ScriptList=_record(otTables.ScriptList, ScriptRecord=scripts),
            FeatureList=_record(otTables.FeatureList, FeatureRecord=list(map(feature, ordered))),
            LookupList=_record(otTables.LookupList, Lookup=self._lookups),
        )
