package console

func placePages() []page { return nil }
