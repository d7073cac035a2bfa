package desk

import (
	"context"
	"encoding/json"
	"fmt"
	"time"
)

// silentAfter is several heartbeats.
const silentAfter = 15 * time.Second

// Status is the health of all nodes, and of what they deliver.
type Status struct {
	AsOf     time.Time    `json:"as_of"`
	Nodes    []NodeStatus `json:"nodes" doc:"By name. A silent one is forgotten after a day."`
	Overload Overload     `json:"overload"`
	WebhookStatus
	HoldList
	ParkedBills int64 `json:"parked_bills" doc:"WeChat Pay bills that wait for a person."`
}

// NodeStatus is a node's last report.
type NodeStatus struct {
	Name   string    `json:"name"`
	SeenAt time.Time `json:"seen_at"`
	Silent bool      `json:"silent" doc:"It has not reported for 15 s."`
	NodeReport
}

// NodeReport is what a node says about itself, every few seconds.
type NodeReport struct {
	Generation         int64        `json:"generation" doc:"0 while it has none to serve. Each node counts its own."`
	BuiltAt            time.Time    `json:"built_at,omitzero"`
	CollectorLagMillis int64        `json:"collector_lag_ms"`
	CollectorStale     bool         `json:"collector_stale"`
	OverloadStep       string       `json:"overload_step" doc:"The step in force: normal, slow-refresh, older-counts or shed."`
	OverloadBy         string       `json:"overload_by" doc:"Who chose it: load, operator, or the node's own flag."`
	Parts              []PartReport `json:"parts"`
	Sets               []SetReport  `json:"sets" doc:"The ten largest that campaigns use."`
}

// PartReport is about the segments that are built together.
type PartReport struct {
	Name         string    `json:"name"`
	Segments     int       `json:"segments"`
	SizeBytes    int64     `json:"size_bytes"`
	Building     bool      `json:"building"`
	Error        string    `json:"error,omitempty" doc:"Why the last build failed."`
	FailingSince time.Time `json:"failing_since,omitzero"`
}

// SetReport tells how well the prefix hash suits the ids of a set.
type SetReport struct {
	Set          string `json:"set"`
	Keys         int    `json:"keys"`
	PrefixLength int    `json:"prefix_length"`
	Levels       int    `json:"levels" doc:"0 if the table is tiny or no hash fitted, so that lookups bisect all of it."`
	LongestRange int    `json:"longest_range" doc:"The most keys that a lookup bisects."`
}

// Status says how the nodes and the deliveries are doing.
func (d *Desk) Status(ctx context.Context, actor Actor) (s Status, err error) {
	s.AsOf = d.now().UTC()
	if s.WebhookStatus, err = d.WebhookStatus(ctx, actor); err != nil {
		return s, err
	}
	if s.HoldList, err = d.Holds(ctx, actor, HoldFilter{}); err != nil {
		return s, err
	}
	if s.ParkedBills, err = d.ledger.ParkedBills(ctx); err != nil {
		return s, err
	}
	if s.Overload, err = d.Overload(ctx, actor); err != nil {
		return s, err
	}
	s.Nodes, err = d.nodes(ctx, s.AsOf)
	return s, err
}

func (d *Desk) nodes(ctx context.Context, now time.Time) ([]NodeStatus, error) {
	members, err := d.ledger.Members(ctx)
	nodes := make([]NodeStatus, len(members))
	for i, m := range members {
		nodes[i] = NodeStatus{m.Name, m.SeenAt, now.Sub(m.SeenAt) >= silentAfter, NodeReport{Parts: []PartReport{}, Sets: []SetReport{}}}
		if err := json.Unmarshal(m.Report, &nodes[i].NodeReport); err != nil {
			return nil, fmt.Errorf("read the report of node %s: %w", m.Name, err)
		}
	}
	return nodes, err
}
