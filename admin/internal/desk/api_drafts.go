package desk

func draftRoutes() []route {
	return []route{
		newRoute("GET /drafts", view, "List the drafts", withoutInput((*Desk).Drafts)),
		newRoute("POST /drafts", operate, "Start a draft from a file, or from a campaign to change or clone", (*Desk).AddDraft).UpTo(campaignBodyBytes),
		newRoute("GET /drafts/{id}", view, "Read a draft, with its problems", (*Desk).Draft),
		newRoute("POST /drafts/{id}", operate, "Save a draft's file, valid or not", (*Desk).SaveDraft, codeStale).UpTo(campaignBodyBytes),
		newRoute("POST /drafts/{id}/discard", operate, "Delete a draft", (*Desk).DiscardDraft, codeStale),
		newRoute("POST /drafts/{id}/simulate", view, "Play a draft with made-up players", (*Desk).SimulateDraft, codeBusy),
		newRoute("GET /drafts/{id}/review", view, "Say what publishing a draft would change and cost", (*Desk).ReviewDraft, codeStale, codeEditRefused),
		newRoute("POST /drafts/{id}/publish", operate, "Publish a draft as it was reviewed", (*Desk).PublishDraft, codeStale, codeOvertaken, codeEditRefused),
	}
}
