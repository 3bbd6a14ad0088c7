// Each character on its own, to learn which ones no font has.
#set document(date: datetime(year: 2000, month: 1, day: 1))
#json(bytes(sys.inputs.characters)).map(character => box(character)).join(" ")
