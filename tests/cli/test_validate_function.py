"""A validator that is one Python function, through the real command."""

VALIDATOR = """
def validate(input):
    n = int(input)
    assert n != 2
    if n == 3:
        exit(0)
    return {1: True, 4: "four is too many", 5: 0, 7: None}[n]
"""


def test_only_a_plain_yes_makes_an_input_valid(space):
    cases = {f"a{n}.{end}": f"{n}\n" for n in range(1, 8) for end in ("in", "out")}
    space.write({"a.py": "print(input())", "validator.py": VALIDATOR, **cases})
    results = space.run("a.py").results
    assert [result["verdict"] for result in results] == ["AC", *["JE"] * 5, "AC"]
    said = [": assert n != 2", "must return", "four is too many", "returned 0", "KeyError: 6"]
    assert [
        words in result["message"] for words, result in zip(said, results[1:], strict=False)
    ] == [True] * 5
