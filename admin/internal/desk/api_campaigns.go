package desk

import (
	"context"

	"github.com/redrain/redrain/config"
)

// campaignBodyBytes leaves room for a file's quotes and line breaks to be escaped.
const campaignBodyBytes = 2 * config.MaxFileBytes

func campaignRoutes() []route {
	return []route{
		newRoute("GET /campaigns", view, "List the published campaigns", withoutInput((*Desk).Campaigns)),
		newRoute("POST /campaigns", operate, "Apply a campaign file, or only review it", (*Desk).Apply, codeStale, codeEditRefused).UpTo(campaignBodyBytes),
		newRoute("GET /campaigns/{id}", view, "Read a campaign's file and its worst-case cost", (*Desk).Campaign),
		newRoute("GET /campaigns/{id}/history", view, "List a campaign's revisions, with authors and changes", (*Desk).CampaignHistory),
		newRoute("GET /campaigns/{id}/books", view, "Account for a campaign's budget", (*Desk).Books),
		newRoute("POST /campaigns/{id}/pause", operate, "Stop the draws of a campaign or a task", switchDraws((*Desk).Pause)),
		newRoute("POST /campaigns/{id}/resume", operate, "Lift one pause", switchDraws((*Desk).Resume)),
		newRoute("POST /campaigns/{id}/top-up", operate, "Review or publish more stock and budget for a drop", (*Desk).TopUp, codeStale, codeEditRefused),
		newRoute("POST /campaigns/{id}/rollback", operate, "Review or publish the previous revision again", (*Desk).RollBack, codeStale, codeEditRefused),
	}
}

type pauseTarget struct {
	Ref
	Task string `json:"task,omitempty" doc:"Without one, the whole campaign."`
}

type pauseOutcome struct {
	Changed bool `json:"changed"`
}

func switchDraws(method func(*Desk, context.Context, Actor, string, string) (bool, error)) func(*Desk, context.Context, Actor, pauseTarget) (pauseOutcome, error) {
	return func(d *Desk, ctx context.Context, actor Actor, in pauseTarget) (pauseOutcome, error) {
		changed, err := method(d, ctx, actor, in.ID, in.Task)
		return pauseOutcome{changed}, err
	}
}
