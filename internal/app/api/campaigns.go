package api

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/redrain/redrain/collector"
	"github.com/redrain/redrain/config"
)

// maxListedRounds keeps a year-long campaign's answer small.
const maxListedRounds = 100

// listing is the encoded list of campaigns, which is valid as long as its board.
type listing struct {
	board *collector.Board
	json  []byte
}

type campaignJSON struct {
	ID               string          `json:"id"`
	Name             string          `json:"name"`
	TimeZone         string          `json:"time_zone"`
	Start            time.Time       `json:"start"`
	End              time.Time       `json:"end"`
	Live             bool            `json:"live"`
	Paused           bool            `json:"paused"`
	Rounds           []roundJSON     `json:"rounds"`
	ClaimRadius      float64         `json:"claim_radius"`
	MaxAccuracy      float64         `json:"max_accuracy,omitempty"`
	Currency         string          `json:"currency,omitempty"`
	CurrencyDecimals int             `json:"currency_decimals"`
	Params           json.RawMessage `json:"params"`
	Merchants        []merchantJSON  `json:"merchants"`
	Prizes           []prizeJSON     `json:"prizes"`
	Tasks            []taskJSON      `json:"tasks"`
}

type roundJSON struct {
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
}

type merchantJSON struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Logo string `json:"logo,omitempty"`
}

type prizeJSON struct {
	ID       string          `json:"id"`
	Name     string          `json:"name"`
	Kind     config.Kind     `json:"kind"`
	Merchant string          `json:"merchant,omitempty"`
	Image    string          `json:"image,omitempty"`
	Min      int64           `json:"min,omitempty"`
	Max      int64           `json:"max,omitempty"`
	Params   json.RawMessage `json:"params"`
	Odds     []oddsJSON      `json:"odds"`
}

type oddsJSON struct {
	Task     string      `json:"task"`
	Chance   json.Number `json:"chance"`
	Fallback bool        `json:"fallback,omitempty"`
}

type taskJSON struct {
	ID       string    `json:"id"`
	Name     string    `json:"name"`
	Merchant string    `json:"merchant,omitempty"`
	Start    time.Time `json:"start"`
	End      time.Time `json:"end"`
	Tries    int64     `json:"tries"`
	Paused   bool      `json:"paused"`
}

func (s *server) campaigns(_ *http.Request, view *View) (collector.Answer, error) {
	board, now := s.Collector.Board(view.Layout), s.Now()
	list := view.listing.Load()
	if list == nil || list.board != board {
		campaigns := []campaignJSON{}
		for _, revision := range view.Catalog.All() {
			if now.Before(revision.Campaign.End) {
				campaigns = append(campaigns, describeCampaign(revision.Campaign, board, now))
			}
		}
		text, err := json.Marshal(campaigns)
		if err != nil {
			return collector.Answer{}, err
		}
		list = &listing{board, text}
		view.listing.Store(list)
	}
	const millisecondsRFC3339 = "2006-01-02T15:04:05.000Z07:00"
	body := fmt.Appendf(nil, `{"campaigns":%s,"server_time":%q}`+"\n", list.json, now.UTC().Format(millisecondsRFC3339))
	return collector.Answer{Body: body}, nil
}

func describeCampaign(c *config.Campaign, board *collector.Board, now time.Time) campaignJSON {
	_, open := c.RoundAt(now)
	out := campaignJSON{
		ID: c.ID, Name: c.Name, TimeZone: c.Zone.String(), Start: c.Start.In(c.Zone), End: c.End.In(c.Zone),
		Live: open && !board.Paused(c.ID, ""), Paused: board.Paused(c.ID, ""), Rounds: describeRounds(c, now),
		ClaimRadius: c.ClaimRadiusMeters, MaxAccuracy: c.Limits.MaxAccuracyMeters,
		Currency: c.Currency.Code, CurrencyDecimals: c.Currency.Decimals, Params: objectOrEmpty(c.Params),
		Merchants: []merchantJSON{}, Prizes: describePrizes(c),
	}
	for _, m := range c.Merchants {
		out.Merchants = append(out.Merchants, merchantJSON(m))
	}
	for _, t := range c.Tasks {
		out.Tasks = append(out.Tasks, taskJSON{t.ID, t.Name, t.Merchant, t.Start.In(c.Zone), t.End.In(c.Zone), t.Tries, board.Paused(c.ID, t.ID)})
	}
	return out
}

// describeRounds lists the open round and those to come.
func describeRounds(c *config.Campaign, now time.Time) []roundJSON {
	rounds := []roundJSON{}
	round, ok := c.RoundAt(now)
	if !ok {
		round, ok = c.NextRound(nil, now)
	}
	for ; ok && len(rounds) < maxListedRounds; round, ok = c.NextRound(nil, round.Start) {
		rounds = append(rounds, roundJSON{round.Start.In(c.Zone), round.End.In(c.Zone)})
	}
	return rounds
}

func describePrizes(c *config.Campaign) []prizeJSON {
	odds := map[string][]oddsJSON{}
	for _, task := range c.Tasks {
		rest := config.Certain
		for _, drop := range task.Drops {
			rest -= drop.Chance
		}
		for _, drop := range task.Drops {
			if drop.Fallback {
				drop.Chance = rest
			}
			odds[drop.Prize] = append(odds[drop.Prize], oddsJSON{task.ID, json.Number(drop.Chance.String()), drop.Fallback})
		}
	}
	prizes := make([]prizeJSON, len(c.Prizes))
	for i, p := range c.Prizes {
		prizes[i] = prizeJSON{p.ID, p.Name, p.Kind, p.Merchant, p.Image, p.MinMinor, p.MaxMinor, objectOrEmpty(p.Params), append([]oddsJSON{}, odds[p.ID]...)}
	}
	return prizes
}

func objectOrEmpty(object json.RawMessage) json.RawMessage {
	if object == nil {
		return json.RawMessage("{}")
	}
	return object
}
