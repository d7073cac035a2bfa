package console

import (
	"net/url"
	"slices"

	"github.com/redrain/redrain/admin/internal/desk"
	"github.com/redrain/redrain/lottery"
)

const timelineAwards = 20

type playerFinder struct {
	desk.BlockPage
	desk.PlayerMatches
	Form  *form
	Pager pager
	// Stranger is a text that led nowhere, but could be a player's id.
	Stranger string
}

func showPlayers(v *visit) error {
	f := v.query()
	if user := f.Values.Get("user"); user != "" {
		return v.showTimeline(f, user)
	}
	return v.renderFinder(playerFinder{Form: f})
}

func (v *visit) renderFinder(p playerFinder) (err error) {
	list := v.query()
	if p.BlockPage, err = v.desk.Blocks(v.ctx, v.actor, list.page()); err != nil {
		return v.turnAway(err)
	}
	p.Pager = list.pager(p.NextCursor)
	return v.render("players", p)
}

func findPlayer(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	p := playerFinder{Form: f}
	p.PlayerMatches, err = v.desk.FindPlayer(v.ctx, v.actor, desk.Clue{Text: f.Values.Get("text")})
	switch {
	case err != nil:
		if err := v.explain(err, f, "text"); err != nil {
			return err
		}
	case len(p.Matches) == 1:
		return v.redirect(timelinePath(p.Matches[0]), "")
	case len(p.Matches) == 0:
		if f.Errors["text"] = v.T("No player, order or coupon fits this. Capitals count in a player's ID."); lottery.ValidID(f.Get("text")) {
			p.Stranger = f.Get("text")
		}
	}
	return v.renderFinder(p)
}

func timelinePath(match desk.PlayerMatch) string {
	path := "/players?user=" + url.QueryEscape(match.User)
	if match.Award != "" {
		path += "&award=" + match.Award + "#award-" + match.Award
	}
	return path
}

func (v *visit) showTimeline(f *form, user string) error {
	page := desk.Page{Cursor: f.Get("cursor"), Limit: timelineAwards}
	timeline, err := v.desk.Timeline(v.ctx, v.actor, desk.TimelineRequest{User: user, Page: page})
	if err != nil {
		return v.turnAway(err)
	}
	if timeline.Awards, err = v.withSought(timeline, f.Get("award")); err != nil {
		return v.turnAway(err)
	}
	f.Values.Del("award")
	backdrop, err := v.backdrop("")
	if err != nil {
		return err
	}
	return v.render("player", struct {
		desk.Timeline
		supportBackdrop
		Pager pager
	}{timeline, backdrop, f.pager(timeline.NextCursor)})
}

// withSought puts the award that was looked for on top, if it lies on a later page.
func (v *visit) withSought(timeline desk.Timeline, id string) ([]desk.OrderProgress, error) {
	if id == "" || slices.ContainsFunc(timeline.Awards, func(o desk.OrderProgress) bool { return o.ID == id }) {
		return timeline.Awards, nil
	}
	sought, err := v.desk.Progress(v.ctx, v.actor, desk.Ref{ID: id})
	if err != nil || sought.User != timeline.User {
		return timeline.Awards, err
	}
	return append([]desk.OrderProgress{sought}, timeline.Awards...), nil
}

// playerInQuery is not read from the form, in which a browser would rewrite line breaks.
func (v *visit) playerInQuery() desk.PlayerRef {
	return desk.PlayerRef{User: v.query().Values.Get("user")}
}

func blockPlayer(v *visit) error {
	player := v.playerInQuery()
	if _, err := v.desk.Block(v.ctx, v.actor, player); err != nil {
		return err
	}
	return v.redirect(timelinePath(desk.PlayerMatch{User: player.User}), v.T("The player is blocked."))
}

func unblockPlayer(v *visit) error {
	player := v.playerInQuery()
	if _, err := v.desk.Unblock(v.ctx, v.actor, player); err != nil {
		return err
	}
	return v.redirect(timelinePath(desk.PlayerMatch{User: player.User}), v.T("The player can play again."))
}

func erasePlayer(v *visit) error {
	erased, err := v.desk.Erase(v.ctx, v.actor, v.playerInQuery())
	refusal, refused := desk.AsRefusal(err)
	switch {
	case refused && refusal.Code == "wrong_state":
		return v.render("error", v.T("Nothing was erased. First unblock the player, and have all their open cash paid or cancelled."))
	case err != nil:
		return v.turnAway(err)
	case !erased.Changed:
		return v.redirect("/players", v.T("Nothing is known of this player."))
	}
	return v.redirect(timelinePath(desk.PlayerMatch{User: erased.Alias}), v.T("The player is erased. This is what the books keep, under a random ID."))
}
