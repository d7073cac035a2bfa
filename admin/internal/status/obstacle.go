package status

import (
	"cmp"
	"context"
	"slices"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/pressure"
	"github.com/redrain/redrain/lottery"
)

// Obstacle is what players meet in place of a draw, although a round is open. Empty is none.
type Obstacle string

// The obstacles of the servers.
const (
	// DrawsRefused is a forced step shed on every node.
	DrawsRefused Obstacle = "draws_refused"
	// NotReady is no node with places and campaigns to serve.
	NotReady Obstacle = "not_ready"
	// LedgerAway is no node that can read the counters.
	LedgerAway Obstacle = "ledger_away"
	// Overloaded is the step shed on some node. Part of the draws get through.
	Overloaded Obstacle = "overloaded"
)

// The obstacles of a campaign.
const (
	SoldOut     Obstacle = "sold_out"
	TasksPaused Obstacle = "tasks_paused"
	NoPlaces    Obstacle = "no_places"
	TasksClosed Obstacle = "tasks_closed"
)

// obstacle is for a campaign that is in a round, and not paused. What stops all draws comes before what stops some.
func (s *Service) obstacle(ctx context.Context, actor action.Actor, stock lottery.Stock, tasksLeft []taskStock, pausedTasks []string) (Obstacle, error) {
	forced, err := s.Overload(ctx, actor)
	if err != nil {
		return "", err
	}
	nodes, err := s.nodes(ctx, s.now())
	if err != nil {
		return "", err
	}
	ofServers := serverObstacle(forced, nodes)
	if ofServers != "" && ofServers != Overloaded {
		return ofServers, nil
	}
	ofCampaign, err := s.campaignObstacle(ctx, actor, stock, tasksLeft, pausedTasks)
	return cmp.Or(ofCampaign, ofServers), err
}

func serverObstacle(forced Overload, nodes []NodeStatus) Obstacle {
	shed := pressure.Shed.String()
	var running, refusing, shedding, ready, stale int
	for _, node := range nodes {
		if node.Silent {
			continue
		}
		running++
		if step, by := StepOn(node, forced); step == shed && by == pressure.ByLoad {
			shedding++
		} else if step == shed {
			refusing++
		}
		if node.Generation > 0 {
			ready++
		}
		if node.CollectorStale {
			stale++
		}
	}
	switch {
	case running == 0 && forced.Step != shed: // this node has yet to report
		return ""
	case refusing == running:
		return DrawsRefused
	case ready == 0:
		return NotReady
	case stale == running:
		return LedgerAway
	case refusing+shedding > 0:
		return Overloaded
	}
	return ""
}

// campaignObstacle is none if players can win in any task. Otherwise it is that of the task nearest to being open.
func (s *Service) campaignObstacle(ctx context.Context, actor action.Actor, stock lottery.Stock, tasksLeft []taskStock, pausedTasks []string) (Obstacle, error) {
	pauses, err := s.ledger.PausedPoints(ctx, stock.Revision.Campaign.ID)
	if err != nil {
		return "", err
	}
	// A task that only the operator's server draws keeps no campaign open to players.
	if played := slices.DeleteFunc(slices.Clone(tasksLeft), func(s taskStock) bool { return s.task.Claim == config.ClaimGrant }); len(played) > 0 {
		tasksLeft = played
	}
	met := map[Obstacle]bool{}
	for _, left := range tasksLeft {
		task := left.task
		switch _, open := stock.Revision.Campaign.OpenRound(task, stock.AsOf); {
		case !open:
			met[TasksClosed] = true
		case slices.Contains(pausedTasks, task.ID):
			met[TasksPaused] = true
		case len(left.stocked) == 0:
			met[SoldOut] = true
		case !task.Claim.HasPoints():
			return "", nil
		default:
			if census, known, err := s.places.QuickCensus(ctx, actor, task.Set); !known || left.hasLivePlace(stock.Revision, census, pauses) {
				return "", err
			}
			met[NoPlaces] = true
		}
	}
	for _, obstacle := range []Obstacle{SoldOut, NoPlaces, TasksPaused} {
		if met[obstacle] {
			return obstacle, nil
		}
	}
	return TasksClosed, nil
}

// hasLivePlace reports whether any place with stock is in the task's set and districts, and not paused. It counts
// places and reads none, so it errs towards yes.
func (s taskStock) hasLivePlace(revision *config.Revision, census map[geo.DistrictChain]int64, pauses []lottery.Point) bool {
	var covered, stocked, paused, pausedWithStock int64
	hasStock := func(area string) bool {
		_, found := slices.BinarySearch(s.stocked, area)
		return found
	}
	for districts, points := range census {
		if district, live := revision.DistrictFor(s.task, districts); live {
			if covered += points; !s.task.PerDistrict || hasStock(district) {
				stocked += points
			}
		}
	}
	for _, pause := range pauses {
		if pause.Task == s.task.ID {
			if paused++; hasStock(pause.POI) {
				pausedWithStock++
			}
		}
	}
	if s.task.PerPOI {
		return covered > 0 && int64(len(s.stocked)) > pausedWithStock
	}
	return stocked > 0 && covered > paused
}
