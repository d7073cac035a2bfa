package status

import (
	"slices"

	"github.com/redrain/redrain/admin/internal/campaigns"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery"
)

// Why a prize cannot be won.
const (
	OutOfStock = "stock"
	OutOfCodes = "codes"
	Expired    = "expired"
)

// Shortage is a prize that a task can no longer give, everywhere or in some of its pools.
type Shortage struct {
	Task      string `json:"task"`
	TaskName  string `json:"task_name"`
	Prize     string `json:"prize"`
	Name      string `json:"name"`
	Cause     string `json:"cause" doc:"stock; codes, if a partner's are used up; or expired."`
	Per       string `json:"per,omitempty" doc:"district or poi, if each has its own pool."`
	Pools     int    `json:"pools" doc:"Those with any stock, in the round that began last."`
	Empty     int    `json:"empty" doc:"How many of them give nothing."`
	Restocked bool   `json:"restocked" doc:"The task's next round brings more."`
}

// taskStock is what one task has left, in the round that began last.
type taskStock struct {
	task      *config.Task
	shortages []Shortage
	// soldOutAreas counts those whose pools are all empty, and stocked holds those where a prize can be won.
	soldOutAreas int
	stocked      []string
}

func taskStocksOf(stock lottery.Stock) []taskStock {
	tasks := stock.Revision.Campaign.Tasks
	tasksLeft := make([]taskStock, len(tasks))
	for i := range tasks {
		tasksLeft[i] = taskStockOf(stock, &tasks[i])
	}
	return tasksLeft
}

func taskStockOf(stock lottery.Stock, task *config.Task) taskStock {
	campaign, s := stock.Revision.Campaign, taskStock{task: task}
	_, open := campaign.OpenRound(task, stock.AsOf)
	_, reopens := campaign.NextRound(task, stock.AsOf)
	for _, drop := range task.Drops {
		prize, _ := campaign.Prize(drop.Prize)
		cause := causeOf(stock, prize)
		s.shortages = append(s.shortages, Shortage{
			Task: task.ID, TaskName: task.Name, Prize: prize.ID, Name: prize.Name, Cause: cause, Per: task.AreaKind(),
			Restocked: cause == OutOfStock && task.PerRound && reopens,
		})
	}
	for _, area := range stock.Revision.Areas(task) {
		s.addArea(area, campaigns.PoolStocks(stock, task, area))
	}
	s.shortages = slices.DeleteFunc(s.shortages, func(short Shortage) bool { return short.Empty == 0 || !open && !reopens })
	return s
}

// addArea takes a pool for each of the task's drops, or none.
func (s *taskStock) addArea(area string, pools []campaigns.PoolStock) {
	if campaigns.SoldOut(pools) {
		s.soldOutAreas++
	}
	stocked := false
	for i, pool := range pools {
		if pool.Stock == 0 { // a weight of 0 has left it out
			continue
		}
		short := &s.shortages[i]
		if short.Pools++; pool.Left == 0 || short.Cause != OutOfStock {
			short.Empty++
		} else {
			stocked = true
		}
	}
	if stocked {
		s.stocked = append(s.stocked, area)
	}
}

// causeOf is OutOfStock unless something else ends a prize, in all pools at once.
func causeOf(stock lottery.Stock, prize *config.Prize) string {
	switch {
	case !prize.Expires.IsZero() && !stock.AsOf.Before(prize.Expires):
		return Expired
	case prize.ImportedCodes && stock.Usage[prize.ID].CodesLeft <= 0:
		return OutOfCodes
	}
	return OutOfStock
}
