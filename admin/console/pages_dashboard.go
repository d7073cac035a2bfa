package console

func dashboardPages() []page { return nil }
