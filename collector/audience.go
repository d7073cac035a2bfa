package collector

import (
	"slices"
	"time"

	"github.com/redrain/redrain/config"
)

// audiences keeps a board for each combination of groups that has asked.
type audiences struct {
	// named holds the groups in the audiences of announced campaigns.
	named  map[string]bool
	public *Board
	boards memo[config.Groups, *Board]
}

func (a *audiences) note(audience []string) {
	for _, group := range audience {
		if a.named == nil {
			a.named = map[string]bool{}
		}
		a.named[group] = true
	}
}

// KeepAudiences has a new layout's boards tell apart the groups that a campaign
// names although the layout lacks it, so that [Board.Shows] still answers for it.
func (l *Layout) KeepAudiences(campaign *config.Campaign) {
	groups := slices.Clone(campaign.Audience)
	for i := range campaign.Tasks {
		groups = append(groups, campaign.Tasks[i].Audience...)
	}
	for _, group := range groups {
		if l.leftOut == nil {
			l.leftOut = map[string]time.Time{}
		}
		if first, named := l.leftOut[group]; !named || campaign.Announce.Before(first) {
			l.leftOut[group] = campaign.Announce
		}
	}
}

func (s *state) noteLeftOutAudiences() {
	for group, announced := range s.layout.leftOut {
		if !s.from.Before(announced) {
			s.audiences.note([]string{group})
		}
	}
}

// HasAudience reports whether anything is shown only to some groups. If not, all players share one board.
func (b *Board) HasAudience() bool { return len(b.audiences.named) > 0 }

// For returns the board that a player in some groups sees. Players
// whose groups differ only in those that no audience names share one.
func (b *Board) For(groups config.Groups) *Board {
	a := &b.audiences
	groups = config.NewGroups(slices.DeleteFunc(groups.Names(), func(group string) bool { return !a.named[group] })...)
	if groups == "" {
		return a.public
	}
	return a.boards.get(groups, func() *Board { return b.boardFor(groups) })
}

// Shows reports whether the board's players may know of a task. A nil task stands for the whole campaign.
func (b *Board) Shows(campaign *config.Campaign, task *config.Task) bool {
	return campaign.AnnouncedAt(b.from) && campaign.Admits(task, b.groups)
}
