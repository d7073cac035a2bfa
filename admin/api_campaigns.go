package admin

func campaignRoutes() []route {
	return []route{
		newRoute("GET /campaigns", view, "List the published campaigns", withoutInput((*Desk).Campaigns)),
		newRoute("GET /campaigns/{id}/books", view, "Account for a campaign's budget", (*Desk).Books),
	}
}
