"""The page of `gisel view`, used with a mouse and a keyboard in Chromium."""

import inspect

import browser as chromium
import pytest
from browser import DOWN, END, ENTER, ESCAPE, HOME, LEFT, RIGHT, TAB, UP
from checkout import EXAMPLES, ROOT
from mir_text import function

from gisel.cli import main
from gisel.generic import opcodes as g
from gisel.select.patterns import op, pattern, variables
from gisel.select.table import PatternTable

pytestmark = pytest.mark.skipif(
    not (chromium.CHROMIUM and chromium.DRIVER), reason="chromium and chromedriver are not both on PATH"
)
SCALE = (EXAMPLES / "scale.mir").read_text()
CHOSEN = "[aria-selected=true]"
XORS = """
    %a:_(s32) = COPY $r1
    %b:_(s32) = COPY $r2
    %sum:_(s32) = G_ADD %a, %b
    %mixed:_(s32) = G_XOR %sum, %b
    $r0 = COPY %mixed
    PseudoRET implicit $lr, implicit $r0
"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium.running(tmp_path_factory.mktemp("profile")) as started:
        yield started


@pytest.fixture
def show(browser, tmp_path):
    def write_and_open(text, *flags, name="in.mir", status=0, **looks):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        assert main(["view", "--samples=64", *flags, str(tmp_path / name), "-o", str(tmp_path / "out.html")]) == status
        browser.open((tmp_path / "out.html").as_uri(), **looks)
        return browser

    yield write_and_open
    assert browser.complaints() == []


def within(name):
    return f"[role=listbox][aria-label='{name}']"


def related(page, name):
    return page.texts(f"{within(name)} .related")


def test_a_click_shows_what_an_instruction_became_and_by_which_rules(show):
    page = show(SCALE)
    page.click(f"{within('input')} .instruction", "G_MUL")
    assert related(page, "instruction-select") == ["%scaled:er = MUL %word, %factor"]
    assert [row.split()[0] for row in related(page, "asm-printer")] == ["mul"]
    assert len(page.texts(".related")) == len(page.texts(".column"))
    file, line = page.texts(".rule small")[-1].split(":")
    assert page.texts(".rule b")[-1] == "G_MUL->MUL"
    assert "MUL" in (ROOT / file).read_text() and int(line) > 0


def test_a_click_shows_all_that_was_folded_into_an_instruction(show):
    page = show(SCALE)
    page.click(f"{within('asm-printer')} .instruction", "lda")
    assert [row.partition(":")[0] for row in related(page, "input")] == ["%step", "%word", "%next"]
    page.click(f"{within('asm-printer')} .instruction", "Delay Slot 5")
    assert related(page, "input") == [] and page.texts(".note") == ["added here"]


def test_unchanged_passes_are_folded_and_columns_collapse(show):
    page = show(SCALE)
    assert "finalize-isel" in page.texts("details:not([open]) div")
    assert "finalize-isel" not in page.texts(".heading b")
    page.click("#collapse")
    assert page.texts("[aria-expanded=true] b") == ["input", "asm-printer"]
    assert page.evaluate("document.querySelector('main').scrollWidth <= document.querySelector('main').clientWidth")
    page.click(".heading", "greedy")
    page.click(f"{within('greedy')} .instruction", "MUL")
    page.open(page.evaluate("location.href"))
    assert page.texts("[aria-expanded=true] b") == ["input", "greedy", "asm-printer"]
    assert "MUL" in page.texts(CHOSEN)[0]


def test_the_keyboard_does_what_the_mouse_does(show):
    page = show(function(XORS), "-run-pass=legalizer,regbankselect,instruction-select")
    for _ in range(20):
        page.press(TAB)
        if page.evaluate("document.activeElement.role") == "listbox":
            break
    page.press(DOWN * 5 + UP)
    assert "G_XOR" in page.texts(f"{within('input')} {CHOSEN}")[0]
    page.press(RIGHT * 2)
    assert page.texts(CHOSEN) == ["%mixed:er = XOR %sum, %b"]
    page.press(LEFT + "c")
    assert page.texts("[aria-expanded=false] b") == ["regbankselect"]
    page.press(ENTER + END)
    assert page.texts(f"{within('regbankselect')} {CHOSEN}")[0].startswith("PseudoRET")
    page.press(HOME)
    assert page.texts(CHOSEN)[0].startswith("%a:")
    page.press(ESCAPE)
    assert page.texts(".related") == []


def test_every_column_scrolls_to_a_far_instruction(show):
    chain = "".join(f"%v{n + 1}:_(s32) = G_XOR %v{n}, %v{max(n - 1, 0)}\n" for n in range(700))
    body = f"%v0:_(s32) = COPY $r1\n{chain}$r0 = COPY %v700\nPseudoRET implicit $lr, implicit $r0"
    page = show(function(body), "--no-check", "-O0", "-stop-after=instruction-select")
    assert len(page.texts(f"{within('input')} .instruction")) < 700
    page.click(f"{within('input')} .instruction")
    page.press(END + UP * 2)
    in_sight = """[...document.querySelectorAll('.related')].map(row => {
        const box = row.getBoundingClientRect(), list = row.closest('.rows').getBoundingClientRect();
        return box.top >= list.top - 1 && box.bottom <= list.bottom + 1 && row.textContent.split(':')[0]})"""
    assert page.evaluate(in_sight) == ["%v700"] * 3


def test_a_failed_check_shows_its_rule_and_values(show, target):
    a, b = variables("a b")
    wrong, line = pattern(g.G_XOR(a, b), op.OR(a, b)), inspect.currentframe().f_lineno
    target.table("patterns", PatternTable).add([wrong], first=True)
    page = show(function(XORS.replace("G_XOR", "G_AND"), "right") + function(XORS, "wrong"), status=1)
    assert page.texts("option:checked") == ["wrong (differs after instruction-select)"]
    facts = dict(zip(page.texts("dt"), page.texts("dd"), strict=True))
    assert facts["pass"] == "instruction-select" and f"{__file__}:{line}" in facts["rule"]
    given = {name: int(value, 0) for name, value in (each.split(" = ") for each in facts["input"].split(", "))}
    total = (given["$r1"] + given["$r2"]) % 2**32
    assert (int(facts["expected"], 0), int(facts["actual"], 0)) == (total ^ given["$r2"], total | given["$r2"])
    assert [row.split()[2] for row in page.texts(".blamed")] == ["G_XOR", "OR"]
    page.click("option", "right")
    assert page.texts("#status")[0].startswith("equal") and page.texts(".blamed, dt") == []


def test_a_pass_that_fails_shows_its_error_after_the_columns_before(show):
    page = show(function(XORS), "-gisel-disable-rule=G_XOR->XOR", status=1)
    assert page.texts(".heading b") == ["input", "regbankselect", "instruction-select"]
    assert "in.mir:8:5: error: cannot select" in page.texts(".error")[0]
    assert ["G_XOR" in row for row in page.texts(".blamed")] == [True]


def test_text_stays_text(show):
    text = "</script><!--<script><img src=x onerror='document.title=1'>&amp; $data ${x} é"
    ir = f'define i32 @"{text}"(i32 %a) {{\n"{text}":\n  ret i32 %a ; "{text}" \u2028\\\n}}\n'
    page = show(ir, name='<b>"&lt;</script>.ll')
    assert page.texts("option") == [text]
    assert '<b>"&lt;</script>.ll' in page.texts("#file")[0]
    assert page.evaluate("document.title").startswith(text)
    assert page.texts(f"{within('input')} .row") == [line.strip() for line in ir.split("\n")[:-1]]
    assert page.texts("img") == [] and len(page.texts("script")) == 2


def test_the_page_loads_nothing_and_runs_no_other_script(show):
    page = show(SCALE)
    assert page.evaluate("performance.getEntriesByType('resource').length") == 0
    page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
    assert page.evaluate("window.ran") is None
    assert page.evaluate("fetch('data:,').then(() => 'loaded', () => 'blocked')") == "blocked"
    assert all("Content Security Policy" in each for each in page.complaints())


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_is_legible_and_fits_a_laptop(show, scheme):
    page = show(SCALE, scheme=scheme, width=1280, height=720)
    page.click(".instruction", "G_CONSTANT")

    def luminance(selector, aspect):
        colour = page.evaluate(f"getComputedStyle(document.querySelector('{selector}')).{aspect}.match(/\\d+/g)")
        red, green, blue = (((int(each) / 255 + 0.055) / 1.055) ** 2.4 for each in colour)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    assert (luminance(".column", "backgroundColor") > 0.5) == (scheme == "light")
    for ground in (".column", CHOSEN, ".related[aria-selected=false]"):
        for ink in (".opcode", ".virtual", ".physical", ".number", ".faint"):
            darker, lighter = sorted([luminance(ground, "backgroundColor"), luminance(ink, "color")])
            assert lighter / darker >= 4.5, (ground, ink)
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [1280, 720]
