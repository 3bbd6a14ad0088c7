from engine.text.evidence import Case, Evidence


def test_the_key_of_a_stored_judgment_never_changes():
    case = Case(
        "港は閉鎖された。", (Evidence("The port closed.", "It froze.", ("Notices",)),), ("Port",), inference=True
    )

    assert case.key == "4ecf1b11cfa04161898d65f363bdb7ba2ed15bf03a7572ca93bd2291a47db4d7"
