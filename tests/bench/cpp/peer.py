"""Writes what an engineer would by hand for a registry: a plain struct for each scope, and its code.

It reads the registry's export. A struct has a field for each attribute and an array of set flags.
`update` recomputes every formula in a straight line, and `merge` has an `if` for each policy. Text
goes through a table of offsets, in plain.hpp. It takes only what the benchmark's tables have.
"""

import graphlib
import json
import random
import re
import sys
from collections.abc import Iterable
from typing import Any

Json = dict[str, Any]

WORD = re.compile(r'(?P<name>[A-Za-z_]\w*)(?:\.(?P<method>\w+)\((?:"(?P<argument>[^"]*)")?\))?|"(?P<member>[^"]*)"')
SYNTAX = [(r"\bif\b", "(("), (r"\}\s*else\s*\{", ") : ("), (r"\{", ") ? ("), (r"\}", "))")]


def lines(items: Iterable[str]) -> str:
    return "".join(f"{item}\n" for item in items)


class Peer:
    """A forced attribute `X` also has the field `given_X`, and a copy of an outer `X` is `outer_X`."""

    def __init__(self, export: Json) -> None:
        self.export = export
        self.attributes: dict[str, Json] = {it["name"]: it for it in export["attributes"]}
        self.scopes: dict[str, Json] = {it["name"]: it for it in export["scopes"]}
        self.types: dict[str, Json] = {it["name"]: it for it in export["enums"] + export["properties"]}

    def members(self, type: str) -> list[str]:
        return [it["name"] for it in self.types[type]["members"]]

    def mask(self, type: str, names: Iterable[str]) -> list[int]:
        members = self.members(type)
        bits = sum({1 << members.index(name) for name in names})
        return [bits >> at & (1 << 64) - 1 for at in range(0, len(members), 64)]

    def closure(self, type: str, names: Iterable[str]) -> list[int]:
        closures = {it["name"]: it["closure"] for it in self.types[type]["members"]}
        return self.mask(type, (implied for name in names for implied in closures[name]))

    def cpp_type(self, it: Json) -> str:
        if it["kind"] == "set":
            return f"Bits<{len(self.mask(it['type'], []))}>"
        if it["kind"] == "integer":
            return f"std::{'u' * (it['type'][0] == 'u')}int{it['type'][1:]}_t"
        return {"bool": "bool", "string": "std::string", "enum": "std::uint16_t"}[it["kind"]]

    def literal(self, it: Json, value: Any) -> str:
        if it["kind"] == "set":
            return "{" + ", ".join(f"{word}U" for word in self.mask(it["type"], value)) + "}"
        return str(self.members(it["type"]).index(value)) if it["kind"] == "enum" else json.dumps(value)

    def forces(self, name: str) -> list[Json]:
        return [force for force in self.export["forces"] if name in force["values"]]

    def reads(self, name: str) -> set[str]:
        it = self.attributes[name]
        texts = [it["formula"] or it["default_formula"] or ""] + [force["when"] for force in self.forces(name)]
        return {word["name"] for text in texts for word in WORD.finditer(text)} & set(self.attributes)

    def scope_of(self, name: str) -> str:
        (scope,) = self.attributes[name]["scopes"]
        return str(scope)

    def flag(self, name: str) -> int:
        return int(self.scopes[self.scope_of(name)]["attributes"].index(name))

    def written(self, name: str) -> str:
        return f"given_{name}" if self.forces(name) else name

    def expression(self, text: str, scope: str | None) -> str:
        """As C++, in a method of the struct of `scope`, or with none in one of `Config`."""
        last_type = ""

        def word(match: re.Match[str]) -> str:
            nonlocal last_type
            name = match["name"]
            if name is None:
                return str(self.members(last_type).index(match["member"]))
            if name not in self.attributes:
                return name
            own, last_type = self.scope_of(name), self.attributes[name]["type"]
            store = f"{own}." if scope is None else ""
            field = store + name if scope in (None, own) else f"outer_{name}"
            if match["method"] == "is_set":
                return f"has({store}set, {self.flag(name)})"
            if match["method"] == "has":
                return f"has({field}, {self.members(last_type).index(match['argument'])})"
            if match["method"] == "is_in":
                subset = next(it for it in self.types[last_type]["subsets"] if it["name"] == match["argument"])
                return f"({self.mask(last_type, subset['members'])[0]}U >> {field} & 1)"
            assert match["method"] is None, f"a peer has no form of {match[0]}"
            return field

        for pattern, replacement in SYNTAX:
            text = re.sub(pattern, replacement, text)
        return f"({WORD.sub(word, text)})"

    def formula(self, name: str) -> str:
        it, scope, code = self.attributes[name], self.scope_of(name), ""
        if it["formula"] or it["default_formula"]:
            code = f"{self.written(name)} = {self.expression(it['formula'] or it['default_formula'], scope)};"
        if it["default_formula"]:
            code = f"if (!has(set, {self.flag(name)})) {code}"
        if self.forces(name):
            arms = (
                f"{self.expression(force['when'], scope)} ? {self.literal(it, force['values'][name])} : "
                for force in self.forces(name)
            )
            code += f" {name} = {''.join(arms)}given_{name};"
        return code

    def scope(self, scope: str) -> str:
        own, within = self.scopes[scope]["attributes"], self.scopes[scope]["within"]
        inputs = sorted({read for name in own for read in self.reads(name)} - set(own))
        fields = [(name, name) for name in own] + [(name, f"outer_{name}") for name in inputs]
        fields += [(name, f"given_{name}") for name in own if self.forces(name)]
        declarations = (
            f"{self.cpp_type(it)} {field} = {self.literal(it, it['default'])};"
            for it, field in ((self.attributes[name], field) for name, field in fields)
        )
        order = graphlib.TopologicalSorter({name: self.reads(name) & set(own) for name in own}).static_order()
        adopt = f"""[[gnu::noinline]] void adopt(const {within}_t& outer) {{
            {lines(f"outer_{name} = outer.{name};" for name in inputs)} update(); }}"""
        return f"""struct {scope}_t {{
            {lines(declarations)} Bits<{len(own) // 64 + 1}> set = {{}};
            [[gnu::noinline]] void update() {{ {lines(filter(None, map(self.formula, order)))} }}
            {adopt if within else ""} }};"""

    def checks(self) -> Iterable[str]:
        for name, it in self.attributes.items():
            for at, member in enumerate(self.types[it["type"]]["members"] if it["kind"] == "set" else []):
                field, members = f"{self.scope_of(name)}.{name}", self.members(it["type"])
                for other in (members.index(other) for other in member["conflicts"]):
                    if other > at:
                        yield f'if (has({field}, {at}) && has({field}, {other})) return "{name}";'
        for rule in self.export["rules"]:
            yield f'if (!{self.expression(rule["check"], None)}) return "{rule["name"]}";'

    def policy(self, name: str) -> tuple[str, str]:
        """When it refuses, and when the caller takes the callee's value."""
        scope, flag = self.scope_of(name), self.flag(name)
        ours, theirs = f"{scope}.{name}", f"other.{scope}.{name}"
        we_set, they_set = f"has({scope}.set, {flag})", f"has(other.{scope}.set, {flag})"
        return {
            "keep": ("", ""),
            "equal": (f"{ours} != {theirs}", ""),
            "subset": (f"!is_subset({theirs}, {ours})", ""),
            "at_most": (f"{theirs} > {ours}", ""),
            "agree": (f"{we_set} && {they_set} && {ours} != {theirs}", f"{they_set} && !{we_set}"),
            "and": ("", f"{theirs} < {ours}"),
            "min": ("", f"{theirs} < {ours}"),
            "or": ("", f"{theirs} > {ours}"),
            "max": ("", f"{theirs} > {ours}"),
        }[self.attributes[name]["merge"]]

    def merging(self) -> str:
        checks, writes, covers = [], [], []
        for name in self.attributes:
            (refuses, takes), field = self.policy(name), f"{self.scope_of(name)}.{name}"
            if refuses:
                checks.append(f'if ({refuses}) return "{name}";')
            if takes:
                writes.append(f"if ({takes}) {{ {self.write(name, f'other.{field}')} is_stale = true; }}")
                covers.append(f'if ({takes} && {field} != other.{field}) return "{name}";')
        return f"""[[gnu::noinline]] const char* merge([[maybe_unused]] const Config& other) {{
                {lines(checks)} bool is_stale = false; {lines(writes)} if (is_stale) update(); return nullptr; }}
            [[gnu::noinline]] const char* covers([[maybe_unused]] const Config& other) const {{
                {lines(checks + covers)} return nullptr; }}"""

    def write(self, name: str, value: str) -> str:
        scope = self.scope_of(name)
        return f"{scope}.{self.written(name)} = {value}; put({scope}.set, {self.flag(name)});"

    def preset(self) -> Iterable[str]:
        """The last preset, and whether a formula must then be evaluated."""
        writes = self.export["presets"][-1]["writes"] if self.export["presets"] else []
        for write in writes:
            name, it = write["attribute"], self.attributes[write["attribute"]]
            value = self.literal(it, write["value"]) if it["kind"] != "set" else ""
            if it["kind"] == "set":
                added = self.closure(it["type"], (member.removeprefix("+") for member in write["value"]))
                words = (f"{self.scope_of(name)}.{name}[{at}] | {word}U" for at, word in enumerate(added))
                value = "{" + ", ".join(words) + "}"
            yield self.write(name, value)
        if any(self.readers(write["attribute"]) for write in writes):
            yield "update();"

    def readers(self, name: str) -> int:
        return sum(name in self.reads(other) for other in self.derived())

    def derived(self) -> list[str]:
        forced = {name for force in self.export["forces"] for name in force["values"]}
        return [
            name for name, it in self.attributes.items() if it["formula"] or it["default_formula"] or name in forced
        ]

    def steps(self) -> str:
        steps = self.export["pipelines"][0]["steps"] if self.export["pipelines"] else []
        group = next((it["name"] for it in self.export["properties"] if it["ir"]), "")
        rows, pushes = [], []
        for at, step in enumerate(steps):
            contract = next(it for it in self.export["passes"] if it["name"] == step["pass"])
            masks = [
                self.mask(group, contract[key])[0] for key in ("requires", "forbids", "removes", "adds", "may_add")
            ]
            rows.append(f"{{{at}, {', '.join(f'{mask}U' for mask in masks)}}},")
            when = "".join(f" && {self.expression(it, None)}" for it in step["when"])
            pushes.append(f"if (true{when}) list.push_back(&kSteps[{at}]);")
        return f"""[[gnu::noinline]] std::vector<const Step*> steps() const {{
            [[maybe_unused]] static constexpr Step kSteps[] = {{ {lines(rows)} {{}} }};
            std::vector<const Step*> list;
            if (validate()) return list;
            list.reserve({len(steps)});
            {lines(pushes)} return list; }}"""

    def config(self) -> str:
        updates = (
            f"{name}.adopt({scope['within']});" if scope["within"] else f"{name}.update();"
            for name, scope in self.scopes.items()
        )
        fields = [f"{self.scope_of(name)}.{name}" for name in self.attributes]
        return f"""struct Config {{
            {lines(f"{name}_t {name};" for name in self.scopes)}
            void update() {{ {lines(updates if self.derived() else [])} }}
            [[gnu::noinline]] const char* validate() const {{ asm volatile(""); {lines(self.checks())} return nullptr; }}
            [[gnu::noinline]] void apply_preset() {{ {lines(self.preset())} }}
            {self.merging()}
            {self.steps()}
            [[gnu::noinline]] bool values_eq(const Config& other) const {{
                {lines(f"if ({field} != other.{field}) return false;" for field in fields)} return true; }}
            bool operator==(const Config& other) const {{
                return values_eq(other){"".join(f" && {name}.set == other.{name}.set" for name in self.scopes)}; }}
            [[gnu::noinline]] std::uint64_t fingerprint() const {{
                Hasher hasher; {lines(f"hasher.add({field});" for field in fields)} return hasher.finish(); }}
        }};"""

    def row(self, name: str) -> str:
        it, scope = self.attributes[name], self.scope_of(name)
        members = f"kMembersOf{it['type']}" if it["type"] in self.types else "nullptr"
        offsets = (f"offsetof(Config, {scope}.{field})" for field in (name, self.written(name), "set"))
        kind = it["kind"].capitalize()
        return f'{{"{name}", Kind::k{kind}, sizeof({scope}_t::{name}), {", ".join(offsets)}, {self.flag(name)}, {members}}},'

    def items(self) -> Iterable[str]:
        """Settings to make configurations from."""
        rng = random.Random(0)
        for name, it in self.attributes.items():
            if it["kind"] == "enum" and not it["formula"]:
                yield from (f"{name}={member}" for member in self.members(it["type"]))
            elif it["kind"] == "set":
                # The others would need more than one bit to be turned on.
                plain = [member["name"] for member in self.types[it["type"]]["members"] if len(member["closure"]) == 1]
                yield from (f"{name}=[+{member}]" for member in plain[:30])
            elif not it["formula"]:
                choices = {"bool": ["true", "false"], "integer": range(100), "string": ["abc", "xyz"]}
                yield f"{name}={rng.choice([str(value) for value in it['one_of'] or choices[it['kind']] if value != ''])}"

    def header(self) -> str:
        """`hot` is the attribute that most formulas read, or with none an integer."""
        settable = [name for name, it in self.attributes.items() if it["kind"] not in ("string", "set")]
        hot = max(settable, key=lambda name: (self.readers(name), self.attributes[name]["kind"] == "integer"))
        last_scope = list(self.scopes.values())[-1]
        group = next((it["ident"] for it in self.export["properties"] if it["ir"] and self.export["passes"]), None)
        macros = {
            "PEER_HOT_KEY": f"ours::{self.scope_of(hot)}::k{self.attributes[hot]['ident']}",
            "PEER_IS_PLAIN": not self.derived() and not group,
            "PEER_HAS_FORMULAS": bool(self.derived()),
            "PEER_HAS_FLAGS": bool(self.export["flags"]),
            "PEER_HAS_POLICIES": any(it["has_merge_key"] for it in self.attributes.values()),
            "PEER_HAS_PRESETS": bool(self.export["presets"]),
            "PEER_INNER": last_scope["within"] and last_scope["name"],
            "PEER_OUTER": last_scope["within"],
            "PEER_PROPERTIES": group and f"ours::{group}",
        }
        hot_scope, hot_flag = self.scope_of(hot), self.flag(hot)
        hot_default = self.literal(self.attributes[hot], self.attributes[hot]["default"])
        member_lists = (
            f"inline constexpr const char* kMembersOf{name}[] = {{{', '.join(map(json.dumps, self.members(name)))}}};"
            for name in self.types
        )
        return f"""#pragma once
            #include "plain.hpp"
            {lines(f"#define {name} {1 if value is True else value}" for name, value in macros.items() if value)}
            namespace peer {{
            {lines(map(self.scope, self.scopes))}
            {self.config()}
            {lines(member_lists)}
            inline constexpr Row kRows[] = {{ {lines(map(self.row, self.attributes))} }};
            inline constexpr const char* kItems[] = {{ {lines(f"{json.dumps(item)}," for item in self.items())} }};
            inline void set_hot(Config& config, unsigned value) {{
                config.{self.write(hot, "value").replace("put(", "put(config.")}
                {"config.update();" if self.readers(hot) else ""}
            }}
            inline void unset_hot(Config& config) {{
                config.{hot_scope}.{self.written(hot)} = {hot_default};
                config.{hot_scope}.set[{hot_flag // 64}] &= ~(1ULL << {hot_flag % 64});
            }}
            }}\n"""


if __name__ == "__main__":
    print(Peer(json.load(sys.stdin)).header())
