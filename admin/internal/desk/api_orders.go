package desk

func orderRoutes() []route {
	return []route{
		newRoute("GET /orders", view, "List orders, newest first", (*Desk).Orders),
		newRoute("GET /orders/{id}", readOrder, "Read an order and its events", (*Desk).Order),
		newRoute("GET /orders/{id}/progress", readOrder, "Say what an order waits for, and what its state allows", (*Desk).Progress),
		newRoute("POST /orders/{id}/paid", reportPayouts, "Report that cash has been paid", (*Desk).MarkPaid, "already_paid", "wrong_state"),
		newRoute("POST /orders/{id}/failed", reportPayouts, "Report that cash has certainly not been paid", (*Desk).MarkFailed, "wrong_state"),
		newRoute("POST /orders/{id}/retry", operate, "Give failed or expired cash a new attempt", (*Desk).RetryOrder, "wrong_state"),
		newRoute("POST /orders/{id}/cancel", operate, "Withdraw cash or a coupon for good", (*Desk).CancelOrder, "wrong_state"),
		newRoute("POST /orders/{id}/vouch", operate, "End an order's doubt, from WeChat Pay's statement", (*Desk).Vouch, "wrong_state"),
		newRoute("POST /orders/{id}/acknowledge", operate, "End the alarm over an order that WeChat Pay has paid late or twice", (*Desk).AcknowledgeOrder, "wrong_state"),
		newRoute("GET /campaigns/{id}/books/file", view, "Download the books of a campaign, in major units", (*Desk).DownloadBooks),
		newRoute("GET /campaigns/{id}/awards/file", view, "Download the awards of a campaign, in major units", (*Desk).DownloadAwards),
	}
}
