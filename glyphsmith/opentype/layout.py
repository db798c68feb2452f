"""A typeface's substitutions, kerning and anchors, as OpenType lookups."""

from collections.abc import Callable, Container, Iterator, Mapping
from typing import Any

from fontTools.otlLib import builder
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables import otTables
from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0
from fontTools.unicodedata import ot_tags_from_script, script

from glyphsmith.charsets import is_mark
from glyphsmith.lettering.kerning import Group
from glyphsmith.lettering.typeface import Substitution, Typeface
from glyphsmith.opentype.features import FeatureTable

_LANGUAGE_TAGS = {"zh": ["ZHS "], "zh-Hant": ["ZHT ", "ZHH "], "ja": ["JAN "], "ko": ["KOR "]}
_BASE, _MARK = 1, 3
_GROUPS_PER_SUBTABLE = 48
_MOST_PLAIN_PAIRS = 10_920
"""In a subtable of the old kern table."""


class Layout:
    def __init__(
        self,
        font: TTFont,
        typeface: Typeface,
        name_of: Mapping[str, str],
        in_units: Callable[[float], int],
    ) -> None:
        """The font has the typeface's glyphs already."""
        self._font, self._typeface, self._name, self._in_units = font, typeface, name_of, in_units
        self._numbers = font.getReverseGlyphMap()

    def add(self) -> None:
        font, typeface = self._font, self._typeface
        scripts = {script(char) for char in typeface.characters if char.isalpha()} | {"Latn"}
        tags = sorted({ot_tags_from_script(name)[0] for name in scripts})
        substitutions, positions = (FeatureTable(font, tag, tags) for tag in ("GSUB", "GPOS"))
        for rule in typeface.substitutions:
            self._substitute(substitutions, rule)
        # Shapers place marks themselves in a font without GPOS, and read the old kern table if
        # GPOS does not kern the script. That must go on for the existing glyphs.
        old_marks = any(
            map(is_mark, self._name.keys() - typeface.glyphs.keys() & typeface.anchors.keys())
        )
        without_gpos = old_marks and "GPOS" not in font
        if without_gpos or ("kern" in font and not positions.has("kern", "latn")):
            self._kern_plainly()
        elif subtables := list(self._kerning_subtables()):
            flags = builder.LOOKUP_FLAG_IGNORE_MARKS
            positions.add(
                "kern", builder.buildLookup(subtables, flags, table="GPOS", extension=True)
            )
        if not without_gpos:
            for feature, lookup in self._attachments():
                positions.add(feature, lookup)
        substitutions.store()
        positions.store()
        self._classify()

    def _substitute(self, table: FeatureTable, rule: Substitution) -> None:
        single = builder.SingleSubstBuilder(self._font, None)
        single.mapping = {self._name[old]: self._name[new] for old, new in rule.swaps.items()}
        lookup = single.build()
        if rule.before:
            single.lookup_index = table.hold(lookup)
            chained = builder.ChainContextSubstBuilder(self._font, None)
            following = {self._name[key] for key in rule.before}
            chained.rules.append(
                builder.ChainContextualRule([], [set(single.mapping)], [following], [single])
            )
            lookup = chained.build()
        table.add(rule.feature, lookup, _LANGUAGE_TAGS.get(rule.language, ()))

    def _kerning_subtables(self) -> Iterator[Any]:
        rows: dict[Group, dict[Group, float]] = {}
        for (first, second), amount in self._typeface.kerning.groups.items():
            rows.setdefault(first, {})[second] = amount
        named = {
            group: tuple(self._name[key] for key in group)
            for group in {group for pair in self._typeface.kerning.groups for group in pair}
        }
        firsts = list(rows)
        for start in range(0, len(firsts), _GROUPS_PER_SUBTABLE):
            pairs = {
                (named[first], named[second]): (
                    builder.buildValue({"XAdvance": self._in_units(amount)}),
                    None,
                )
                for first in firsts[start : start + _GROUPS_PER_SUBTABLE]
                for second, amount in rows[first].items()
            }
            yield builder.buildPairPosClassesSubtable(pairs, self._numbers)

    def _kern_plainly(self) -> None:
        """The strongest pairs that the old kern table has room for."""
        if not (pairs := sorted(self._typeface.kerning.pairs(), key=lambda pair: -abs(pair[2]))):
            return
        if "kern" not in self._font:
            self._font["kern"] = newTable("kern")
            vars(self._font["kern"]).update(version=0, kernTables=[])
        table = self._font["kern"]
        pairs = pairs[:_MOST_PLAIN_PAIRS]
        first = getattr(table.kernTables[0], "kernTable", None) if table.kernTables else None
        if first is None or len(first) + len(pairs) > _MOST_PLAIN_PAIRS:
            table.kernTables.append(added := KernTable_format_0(apple=table.version == 1))
            added.coverage, added.tupleIndex = (0, 0) if added.apple else (1, None)
            first = added.kernTable = {}
        first |= {(self._name[a], self._name[b]): self._in_units(amount) for a, b, amount in pairs}

    def _attachments(self) -> Iterator[tuple[str, Any]]:
        """New glyphs take all marks, and existing ones only new marks."""
        anchors, new = self._typeface.anchors, self._typeface.glyphs
        marks = [key for key in anchors if is_mark(key)]
        for feature, onto_marks in (("mark", False), ("mkmk", True)):
            bases = [key for key in anchors if is_mark(key) == onto_marks]
            for is_new in (True, False):
                found = self._attachment(
                    [key for key in marks if is_new or key in new],
                    {key for key in bases if (key in new) == is_new},
                    onto_marks,
                )
                if found:
                    yield feature, found

    def _attachment(self, marks: list[str], bases: Container[str], onto_marks: bool) -> Any:
        def anchor(point: tuple[float, float]) -> Any:
            return builder.buildAnchor(*map(self._in_units, point))

        anchors = self._typeface.anchors
        kind = builder.MarkMarkPosBuilder if onto_marks else builder.MarkBasePosBuilder
        lookup = kind(self._font, None)
        for key in marks:
            ((name, point),) = (item for item in anchors[key].items() if item[0][0] == "_")
            if any(name[1:] in anchors[base] for base in anchors if base in bases):
                lookup.marks[self._name[key]] = (name[1:], anchor(point))
        places = {place for place, _ in lookup.marks.values()}
        held = lookup.baseMarks if onto_marks else lookup.bases
        for key in (key for key in anchors if key in bases):
            if found := {p: anchor(point) for p, point in anchors[key].items() if p in places}:
                held[self._name[key]] = found
        return lookup.build() if lookup.marks else None

    def _classify(self) -> None:
        """Tell marks from letters in GDEF. Without one, shapers go by Unicode."""
        font, chars = self._font, self._typeface.characters
        if "GDEF" not in font:
            if not any(map(is_mark, chars)):
                return
            font["GDEF"] = newTable("GDEF")
            font["GDEF"].table = otTables.GDEF()
            font["GDEF"].table.Version = 0x10000
        table = font["GDEF"].table
        if not getattr(table, "GlyphClassDef", None):
            table.GlyphClassDef = otTables.GlyphClassDef()
            table.GlyphClassDef.classDefs = {}
            chars = list(map(chr, font.getBestCmap()))
        table.GlyphClassDef.classDefs |= {
            self._name[char]: _MARK if is_mark(char) else _BASE for char in chars
        }
