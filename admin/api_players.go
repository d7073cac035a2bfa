package admin

func playerRoutes() []route { return nil }
