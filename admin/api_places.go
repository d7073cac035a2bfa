package admin

func placeRoutes() []route { return nil }
