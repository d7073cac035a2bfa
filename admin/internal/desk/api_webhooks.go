package desk

func webhookRoutes() []route {
	return []route{
		newRoute("GET /webhooks/status", view, "Say how far behind each endpoint is", withoutInput((*Desk).WebhookStatus)),
		newRoute("GET /webhooks", view, "List events, by default those that gave up", (*Desk).Webhooks),
		newRoute("POST /webhooks/replay", operate, "Send events again", (*Desk).ReplayWebhooks, "wrong_state"),
		newRoute("POST /webhooks/enable", operate, "Turn on an endpoint that answered 410", (*Desk).EnableEndpoint),
	}
}
