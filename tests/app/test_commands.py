"""The command line and the plugin, as a theory's author meets them."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import z3

THEORY = """\
from lemmalab import Theory, Witness, real

paper = Theory("mine", "My [bold]paper")
x = real("x")
print("chatter")
paper.lemma("true", "Large squares grow", given=[x >= 1], then=x**2 >= x)
paper.lemma("false", "Squares grow", given=[x > 0], then=x**2 >= x, evidence=[Witness(x="1/2")])
"""


def run(folder, *arguments, module="lemmalab"):
    return subprocess.run([sys.executable, "-m", module, *arguments], cwd=folder, capture_output=True, text=True)


@pytest.fixture
def folder(tmp_path):
    """A theory with the pins that format 1 stored for it."""
    (tmp_path / "mine.py").write_text(THEORY)
    (tmp_path / "checks").mkdir()
    shutil.copy(Path(__file__).with_name("pins-format-1.json"), tmp_path / "checks" / "mine.pins.json")
    return tmp_path


def test_audit_gives_one_document_and_exits_0_on_a_refutation(folder):
    done = run(folder, "audit", "mine.py", "--json")
    claims = json.loads(done.stdout)["claims"]
    assert (done.returncode, [claim["verdict"] for claim in claims]) == (0, ["proved", "refuted"])
    fields = (
        "id kind title verdict uses reading witness broken_step undermined_by rests_on repair evidence studies outcome"
    )
    assert set(fields.split()) <= claims[0].keys()
    assert json.loads(run(folder, "show", "mine:false", "mine.py", "--json").stdout) == claims[1]


def test_strict_is_a_gate(folder):
    done = run(folder, "audit", "mine.py", "--strict")
    assert done.returncode == 1
    assert "My [bold]paper" in done.stdout
    assert "1 proved, 1 refuted" in done.stdout
    assert run(folder, "audit", "mine.py", "mine:true", "--strict").returncode == 0


def test_bad_input_names_its_cause(folder):
    (folder / "broken.py").write_text(THEORY + "paper.lemma('z', 'Z', then=0 < x < 1)\n")
    for arguments, cause in [
        (["audit", "broken.py"], "broken.py:8: a term has no truth value"),
        (["show", "mine:ture", "mine.py"], "did you mean mine:true"),
        (["audit", "absent.py"], "there is no file absent.py"),
        (["check", "x +"], "column 4"),
    ]:
        done = run(folder, *arguments)
        assert (done.returncode, done.stdout) == (2, "")
        assert cause in done.stderr
        assert "Traceback" not in done.stderr


def test_check_takes_a_leading_minus_and_exports_its_obligations(folder):
    done = run(folder, "check", "-log(x) >= 1 - x", "--assume", "-x < 0", "--smtlib", "smt", "--json")
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (0, "proved")
    solver = z3.Solver()
    solver.from_file(str(folder / "smt" / "goal.1.smt2"))
    assert solver.check() == z3.unsat
    assert run(folder, "check", "-n*n < 0", "--int", "n").returncode == 1


def test_checks_are_green_on_their_pins_and_count_verdicts(folder):
    done = run(folder, "checks", "-v", module="pytest")
    assert done.returncode == 0
    assert "mine:false PASSED" in done.stdout
    assert "verdicts: 1 proved, 1 refuted" in done.stdout


def test_a_weaker_hypothesis_a_corrupt_witness_and_a_new_claim_turn_checks_red_until_pinned(folder):
    changed = THEORY.replace("x >= 1", "x >= 0").replace('"1/2"', "2") + "paper.lemma('new', 'New', then=x == x)\n"
    (folder / "mine.py").write_text(changed)
    done = run(folder, "checks", module="pytest")
    assert done.returncode == 1
    for line in (
        "mine:true: pinned proved; found refuted",
        "mine:false: pinned refuted; found open",
        "mine:new: pinned nothing",
    ):
        assert line in done.stdout
    assert "3 pins changed" in run(folder, "pin").stdout
    assert run(folder, "checks", module="pytest").returncode == 0


def test_new_writes_a_theory_whose_checks_pass_and_overwrites_nothing(tmp_path):
    assert run(tmp_path, "new", "draft").returncode == 0
    assert "verdicts: 3 proved, 1 refuted, 1 assumed" in run(tmp_path / "draft", "checks", module="pytest").stdout
    assert run(tmp_path, "new", "draft").returncode == 2
