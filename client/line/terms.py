"""Changing a table's terms by typing: "set stacking any", "set Q skip yes", "set hands 3"."""

from dataclasses import replace

from eights.client.arguments import LIMITS
from eights.client.session.snapshot import Terms
from eights.client.text import listed, quote
from eights.engine.errors import UsageError
from eights.engine.rules import EFFECT_SETTINGS, HOUSE_RULES, KEYS, SETTINGS, Rules, Setting, amend
from eights.engine.spelling import fold

_TRUTHS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}
_OF_THE_TABLE = {
    "hands": "Hands to play, or 0 to play to the target score",
    "timer": "Seconds for a move, or 0 for no limit",
    "grace": "Seconds to wait for a missing player",
}


def settings(terms: Terms) -> list[str]:
    """Everything that can be set, with its value."""
    rules = terms.rules
    return [
        *(f"  {s.key} is {_shown(getattr(rules, s.key))}. {s.label}: {_allowed(s)}." for s in SETTINGS),
        f"  ranks is {' '.join(rules.ranks)}. The ranks in the pack.",
        *(f"  {key} is {getattr(terms, key)}. {label}." for key, label in _OF_THE_TABLE.items()),
        f"  A rank or a card has {listed(s.key for s in EFFECT_SETTINGS)}.",
        "For example: set stacking any, set Q skip yes, set QS draw 5, set hands 3.",
    ]


def changed(terms: Terms, text: str) -> Terms:
    key, *values = text.replace("=", " ").replace(",", " ").split() or [""]
    if not values:
        raise UsageError(f"Give {quote(key)} a value, as in: set stacking any. Type set alone for the list.")
    if key.lower() in _OF_THE_TABLE:
        return _with_number(terms, key.lower(), " ".join(values))
    if fold(key) in ("name", "description"):
        return replace(terms, rules=amend(terms.rules, {key: text[len(key) :].strip(" =")}))
    rules = _amended(terms.rules, key, values)
    if rules != terms.rules:  # or the guests would be shown a preset's name over other rules
        rules = replace(rules, name=HOUSE_RULES, description="")
    return replace(terms, rules=rules)


def _with_number(terms: Terms, key: str, typed: str) -> Terms:
    low, high = LIMITS[key]
    number = 0 if typed.lower() == "off" else int(typed) if typed.isdecimal() else -1
    if not (low <= number <= high or (key == "hands" and number == 0)):
        raise UsageError(f"{key} cannot be {quote(typed)}. Use a whole number from {low} to {high}.")
    return replace(terms, **{key: number})  # type: ignore[arg-type]


def _amended(rules: Rules, key: str, values: list[str]) -> Rules:
    if fold(key) == "ranks":
        return amend(rules, {key: values})
    effect = next((s for s in EFFECT_SETTINGS if fold(s.key) == fold(values[0])), None)
    if effect is None or fold(key) in map(fold, KEYS):
        setting = next((s for s in SETTINGS if fold(s.key) == fold(key)), None)
        return amend(rules, {key: _value(setting, " ".join(values))})
    (name,) = amend(replace(rules, cards={}), {"cards": {key: {"wild": True}}}).cards  # its one spelling
    current = rules.cards.get(name) or rules.cards.get(name[:-1])  # a card starts from its rank's table
    table = current.to_data() if current else {}
    table[effect.key] = _value(effect, " ".join(values[1:]) or "yes")
    return amend(rules, {"cards": {name: table}})


def _value(setting: Setting | None, typed: str) -> object:
    if setting and isinstance(setting.choices[0], bool):
        return _TRUTHS.get(typed.lower(), typed)
    return int(typed) if typed.isdecimal() else typed


def _shown(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _allowed(setting: Setting) -> str:
    named = [_shown(choice) for choice in setting.choices if type(choice) is not int]
    numbers = [f"{setting.numbers[0]} to {setting.numbers[-1]}"] if setting.numbers else []
    return listed(named + numbers, "or")
