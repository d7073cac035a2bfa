package desk

func payoutRoutes() []route {
	return []route{
		newRoute("GET /payouts/holds", view, "List the holds that stand", (*Desk).Holds),
		newRoute("POST /payouts/hold", operate, "Keep new payouts from starting", (*Desk).HoldPayouts),
		newRoute("POST /payouts/release", operate, "Lift a hold", (*Desk).ReleasePayouts),
	}
}
