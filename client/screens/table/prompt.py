"""The one line that says what happens next."""

from eights.client.narrate import move_words
from eights.client.screens.kit.canvas import Span
from eights.client.screens.table import cardart
from eights.client.screens.table.picker import Picker
from eights.client.session.snapshot import Snapshot
from eights.client.text import counted, listed
from eights.engine.moves import DRAW, PASS


def prompt(snap: Snapshot, picker: Picker | None) -> list[Span]:
    clock = next((f" {wait.limit - wait.waited}s " for wait in snap.waits if wait.why == "turn"), "")
    timer = [(" ", ""), (clock, "calm")] if clock else []
    typed = [("  › ", "key"), (picker.typed + "_", "strong")] if picker and picker.typed else []
    if snap.my_turn and picker:
        return [(" ▸ Your turn ", "chosen"), *timer, *(typed or [(f"  {_advice(picker)}", "")])]
    return [_others(snap), *timer, *typed]


def stock_offer(picker: Picker) -> str:
    """What choosing the stock would do, in a word."""
    hand, move = picker.view.hand, picker.stock_move
    if move == PASS:
        return "keep" if hand.just_drew else "pass"
    return "" if move is None else "take" if hand.pending else "draw"


def _advice(picker: Picker) -> str:
    view, hand = picker.view, picker.view.hand
    if hand.pending:
        penalty = counted(hand.pending, "card")
        return f"Add to the penalty, or take {penalty}." if view.playable() else f"Take {penalty}."
    if not view.playable():
        return "Nothing fits: draw a card." if picker.stock_move == DRAW else "Nothing to play: pass."
    if hand.just_drew and view.drawn is not None:
        choice = "play it or keep it" if view.allows(PASS) else "you must play it"
        return f"You drew {cardart.short(view.drawn)}: {choice}."
    if picker.in_set:
        return f"Your set: {' '.join(map(cardart.short, picker.in_set))}"
    if view.needs_call(1):
        return "Press ! to play and call “last card”."
    return "Play a raised card, or draw." if view.allows(DRAW) else "Play a raised card."


def _others(snap: Snapshot) -> Span:
    hand = snap.hand
    if waits := [wait for wait in snap.waits if wait.why != "turn"]:
        who = listed(snap.players[wait.seat].name for wait in waits)
        waited = max(wait.waited for wait in waits)
        majority = len(waits) < len(snap.other_people) and not snap.paused
        limit = f" Play goes on without them after {waits[0].limit}s." if majority else ""
        return f" Waiting for {who}: {waited}s.{limit} ", "calm"
    if snap.status or hand is None or hand.end:
        return snap.status, ""
    if hand.turn == snap.my_seat and snap.view and snap.view.forced:
        return f"No choice: you {move_words(snap.view.forced, hand)}.", "strong"
    after = hand.seat_after(hand.turn)
    then = "you" if after == snap.my_seat else snap.players[after].name
    return f"{snap.players[hand.turn].name} to play, then {then}", ""
