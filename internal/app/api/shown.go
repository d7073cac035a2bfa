package api

import (
	"slices"

	"github.com/redrain/redrain/collector"
	"github.com/redrain/redrain/config"
)

// shownParts are the parts of a campaign that some players may know of.
type shownParts struct {
	tasks     []*config.Task
	prizes    []config.Prize
	merchants []config.Merchant
}

// shownOf hides the tasks that the board does not show, and the prizes and merchants that only hidden parts name.
func shownOf(c *config.Campaign, board *collector.Board) shownParts {
	var parts shownParts
	prizes, merchants := mentions{}, mentions{}
	for i := range c.Tasks {
		task := &c.Tasks[i]
		shown := board.Shows(c, task)
		if shown {
			parts.tasks = append(parts.tasks, task)
		}
		merchants.note(task.Merchant, shown)
		for _, drop := range task.Drops {
			prizes.note(drop.Prize, shown)
		}
		for _, need := range task.Needs() {
			prizes.note(need.Prize, shown)
		}
	}
	for _, prize := range c.Prizes {
		shown := !prizes.hide(prize.ID)
		if shown {
			parts.prizes = append(parts.prizes, prize)
		}
		merchants.note(prize.Merchant, shown)
	}
	parts.merchants = slices.DeleteFunc(slices.Clone(c.Merchants), func(m config.Merchant) bool { return merchants.hide(m.ID) })
	return parts
}

// mentions says of each id that is named whether something that is shown names it.
type mentions map[string]bool

func (m mentions) note(id string, shown bool) { m[id] = m[id] || shown }

func (m mentions) hide(id string) bool {
	shown, named := m[id]
	return named && !shown
}
