package console

func supportPages() []page { return nil }
