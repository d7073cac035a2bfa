package desk

func dashboardRoutes() []route {
	return []route{
		newRoute("GET /dashboard/{id}", view, "Say how a campaign is going", (*Desk).Dashboard),
		newRoute("GET /dashboard/{id}/districts", view, "List a campaign's districts by what they have left", (*Desk).Remainders),
		newRoute("GET /status", view, "Say how the nodes and the deliveries are doing", withoutInput((*Desk).Status)),
		newRoute("GET /overload", view, "Say which step of degradation is forced", withoutInput((*Desk).Overload)),
		newRoute("POST /overload", operate, "Force a step of degradation on all nodes, or return to automatic", (*Desk).SetOverload),
	}
}
