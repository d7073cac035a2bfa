package cli

import (
	"fmt"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/lottery"
)

type simulateCommand struct {
	File      string        `arg:"" help:"The campaign, in YAML or JSON, or - for standard input."`
	Players   int           `default:"10000" help:"How many players come to every round."`
	Seed      uint64        `default:"1" help:"The same seed gives the same report."`
	Arrival   time.Duration `default:"1m" help:"The time over which the players come once a round opens."`
	DrawEvery time.Duration `default:"30s" help:"The mean time between two draws of one player."`
	Points    int           `default:"10" help:"How many points of each task a player visits in a round, at most."`
}

// simulated is the result of simulate.
type simulated struct {
	Campaign    string      `json:"campaign"`
	Currency    string      `json:"currency,omitempty"`
	Assumptions assumptions `json:"assumptions"`
	*lottery.Simulation
	Warnings []string `json:"warnings"`
}

type assumptions struct {
	Players          int     `json:"players"`
	Seed             uint64  `json:"seed"`
	ArrivalSeconds   float64 `json:"arrival_seconds"`
	DrawEverySeconds float64 `json:"draw_every_seconds"`
	Points           int     `json:"points"`
}

func (c *simulateCommand) options() lottery.SimulationOptions {
	return lottery.SimulationOptions{Players: c.Players, Seed: c.Seed, Arrival: c.Arrival, DrawEvery: c.DrawEvery, Points: c.Points}
}

// Validate is called by kong.
func (c *simulateCommand) Validate() error { return c.options().Check() }

func (c *simulateCommand) Run(e *env) error {
	campaign, err := e.readCampaign(c.File)
	if err != nil {
		return err
	}
	facts, codes, err := e.imported(campaign)
	if err != nil {
		return err
	}
	warnings := append(makeUpSets(campaign, facts), codeWarnings(campaign, codes)...)
	revision, doubts, err := campaign.Resolve(facts)
	if err != nil {
		return refused(c.File, err)
	}
	for _, doubt := range doubts {
		warnings = append(warnings, doubt.String())
	}
	e.warn(warnings)
	options := c.options()
	options.Sets, options.Codes = facts.Sets, codes
	report, err := lottery.Simulate(e.ctx, revision, options)
	if err != nil {
		return err
	}
	crowd := assumptions{c.Players, c.Seed, c.Arrival.Seconds(), c.DrawEvery.Seconds(), c.Points}
	result := simulated{campaign.ID, campaign.Currency.Code, crowd, report, append([]string{}, warnings...)}
	return e.print(result, func(t *text) { describeSimulation(t, campaign, options, report) })
}

// imported reads the places and the codes, without creating a store that is not there.
func (e *env) imported(campaign *config.Campaign) (facts config.Facts, codes map[string]int64, err error) {
	if exists, err := node.Exists(e.ctx, e.settings()); !exists {
		return config.Facts{Sets: map[string]config.SetFacts{}}, nil, err
	}
	stores, err := e.open()
	if err != nil {
		return facts, nil, err
	}
	return stores.Desk.Imported(e.ctx, owner(), campaign)
}

func makeUpSets(campaign *config.Campaign, facts config.Facts) (warnings []string) {
	for _, id := range facts.MakeUpSets(campaign) {
		where := "each district that its tasks list"
		if facts.Sets[id].Districts[config.MadeUpDistrict] > 0 {
			where = "one made-up district"
		}
		warnings = append(warnings, fmt.Sprintf("the set %q is not imported, so it is played as %s in %s; for real numbers: redrain import pois FILE --set %[1]s",
			id, count(config.MadeUpPoints, "point"), where))
	}
	return warnings
}

func codeWarnings(campaign *config.Campaign, codes map[string]int64) (warnings []string) {
	for _, prize := range campaign.Prizes {
		switch n, known := codes[prize.ID]; {
		case prize.ImportedCodes && known:
			warnings = append(warnings, fmt.Sprintf("prize %q is played with the %s that it has left", prize.ID, count(n, "code")))
		case prize.ImportedCodes:
			warnings = append(warnings, fmt.Sprintf("prize %q is not published yet, so it is played as if it had enough imported codes", prize.ID))
		}
	}
	return warnings
}
