package console

func campaignPages() []page { return nil }
