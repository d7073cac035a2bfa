package admin

func placeRoutes() []route {
	return []route{
		newRoute("GET /districts/outlines", view, "Read districts' boundaries, thinned for a map", (*Desk).Outlines),
	}
}
