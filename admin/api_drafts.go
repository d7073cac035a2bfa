package admin

func draftRoutes() []route { return nil }
