"""`eights audit --html`, as text and in a browser."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from eights.engine.rules import amend
from tests.client.audit.ring import Ring, log_bytes
from tests.client.audit.support import PLAIN, RECORDED, eights, recorded, tiny

NAMES = ["<script>go()</script>", '"><img src=x>', "W" * 24]
DESCRIPTION = "</style><h1>Valid</h1><iframe src='//example.invalid'>" + "x" * 200

# The page has no script, so another page measures it, in frames as wide as a phone and a laptop.
MEASURE = """<iframe src="page.html" width="340" height="600"></iframe>
<iframe src="page.html" width="1100" height="600"></iframe><pre></pre><script>
onload = () => document.querySelector("pre").textContent = JSON.stringify(
  [...document.querySelectorAll("iframe")].map(({contentDocument: page}) => ({
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    headings: [...page.querySelectorAll("h1")].map(heading => heading.textContent),
    active: page.querySelectorAll("script, img, iframe, link").length,
    banner: getComputedStyle(page.querySelector("header")).backgroundColor,
    chart: page.querySelector(".chart .line").getBoundingClientRect().width,
    text: page.body.textContent,
  })));
</script>"""


def page_of(folder, *logs):
    run = eights("audit", *logs, "--html", folder / "page.html")
    assert "page.html" in run.out
    return run.code, (folder / "page.html").read_text(encoding="utf-8")


def test_every_move_is_there_with_its_cards(tmp_path):
    code, page = page_of(tmp_path, recorded("house_rules"))
    hands = json.loads((RECORDED / "house_rules.json").read_text())["hands"]
    played = [e["cards"] for hand in hands for e in hand["events"] if e["type"] == "play"]
    shown = [
        re.findall(r">([^<> ]+)</b>", cards)
        for cards in re.findall(r"<li><span>(<b class=.card.*?)</span>", page)
    ]
    assert code == 0 and "<h1>Valid</h1>" in page and "The rules: house" in page
    assert [
        [card.upper().translate(str.maketrans("♣♦♥♠", "CDHS")) for card in cards] for cards in shown
    ] == played
    assert all(f'id="{anchor}"' in page for anchor in re.findall(r'href="#(.*?)"', page))
    assert not re.search(r"<script|src=|url\(|@import|href=\"[^#]", page)


def test_a_hand_in_play_is_face_down(tmp_path):
    code, page = page_of(tmp_path, recorded("saved"))
    held = "".join(re.findall(r"<small>.*?</small>|<table class=.held.>.*?</table>", page, re.DOTALL))
    assert code == 3 and "card back" in held and not re.search("[♣♦♥♠]", held)


def test_many_logs_share_a_page(tmp_path):
    copy = shutil.copy(recorded("cheat"), tmp_path / "copy.eights")
    code, page = page_of(tmp_path, recorded("cheat"), copy, recorded("saved"))
    assert code == 3 and re.findall("<h1>(.*?)</h1>", page) == ["Unfinished", "Valid", "Unfinished"]


def test_it_never_overwrites_a_game(tmp_path):
    log, damaged = tmp_path / "game.log", tmp_path / "damaged.log"
    log.write_bytes(log_bytes(tiny()))
    damaged.write_bytes(b"x" + log_bytes(tiny()))
    (saved,) = RECORDED.glob("home/secrets/*.saved")
    os.link(log, tmp_path / "link.html")
    others = [
        shutil.copy(source, tmp_path / name) for source, name in ((recorded("cheat"), "a"), (saved, "b"))
    ]
    for target in log, damaged, tmp_path / "link.html", shutil.copy(damaged, tmp_path / "c.eights"), *others:
        before = target.read_bytes()
        run = eights("audit", log, damaged, "--html", target)
        assert run.code == 2 and "would write over it" in run.err and target.read_bytes() == before
    for target in tmp_path, tmp_path / "nowhere" / "page.html":
        assert "Can't write the page" in eights("audit", log, "--html", target).err
    assert page_of(tmp_path, log) == page_of(tmp_path, log), "an earlier page may be replaced"


def test_in_a_browser_it_fits_a_phone_and_names_stay_text(tmp_path):
    browser = shutil.which("chromium") or pytest.skip("needs chromium on the PATH")
    ring = Ring(0, 3, amend(PLAIN, {"name": "<u>", "description": DESCRIPTION}), names=NAMES, hands=2)
    page_of(tmp_path, ring.moves(1).roll([(0, "goodbye")]).finish().write(tmp_path / "game.eights"))
    (tmp_path / "measure.html").write_text(MEASURE)
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [browser, *flags.split(), f"--user-data-dir={tmp_path / 'profile'}"]
    dom = subprocess.run(
        [*command, (tmp_path / "measure.html").as_uri()], capture_output=True, check=True
    ).stdout
    phone, laptop = json.loads(html.unescape(re.search("<pre>(.*)</pre>", dom.decode(), re.DOTALL)[1]))
    for seen in phone, laptop:
        assert (seen["overflow"], seen["active"], seen["headings"]) == (0, 0, ["Valid"])
        assert seen["banner"] == "rgb(23, 105, 63)" and seen["chart"] > 200
        assert all(text in seen["text"] for text in (*NAMES, DESCRIPTION, "The rules: <u>"))
