package lottery

import (
	"context"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery/internal/simulation"
)

type (
	// SimulationOptions describe a made-up crowd, and the places and codes that it finds.
	SimulationOptions = simulation.Options
	// Simulation is what that crowd took: in all, and of each prize.
	Simulation = simulation.Report
	// SimulatedPrize holds one prize's wins and spend: in all, by round, and as
	// a time series of at most 200 steps.
	SimulatedPrize = simulation.Prize
	// SimulatedRound holds one prize's wins, spend and sell-out time in one round.
	SimulatedRound = simulation.Round
)

// Simulate plays a revision from start to end through the rules of [Ledger.Draw],
// in memory and on a fast clock. The same revision and options give the same
// result. A run that can be seen to be too large is refused before it starts.
func Simulate(ctx context.Context, revision *config.Revision, options SimulationOptions) (*Simulation, error) {
	return simulation.Run(ctx, revision, options)
}
