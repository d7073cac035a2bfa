// Package status says how campaigns and nodes are doing. It also has the two
// controls of the engineer on call: the overload step, and the stop after a restore.
package status

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/audit"
	"github.com/redrain/redrain/admin/internal/auth"
	"github.com/redrain/redrain/admin/internal/campaigns"
	"github.com/redrain/redrain/admin/internal/names"
	"github.com/redrain/redrain/admin/internal/payouts"
	"github.com/redrain/redrain/admin/internal/places"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/counting"
	"github.com/redrain/redrain/internal/limit"
	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery"
)

// silentAfter is several heartbeats long.
const silentAfter = 15 * time.Second

// Service reports on campaigns and nodes.
type Service struct {
	db        *sqldb.DB
	ledger    *lottery.Ledger
	now       func() time.Time
	audit     *audit.Log
	published *campaigns.Published
	places    *places.Service
	payouts   *payouts.Service
	sessions  *auth.Sessions

	openNames func(context.Context) *names.Directory
	healths   *counting.Cache[struct{}, Health]
	totals    *counting.Cache[struct{}, totals]
	logger    *slog.Logger
	failures  limit.Throttle
}

// New returns the service. The caller closes it before the stores.
func New(stores action.Stores, log *audit.Log, published *campaigns.Published, places *places.Service, payouts *payouts.Service, sessions *auth.Sessions) *Service {
	return &Service{
		db: stores.DB, ledger: stores.Ledger, now: stores.Now, audit: log, published: published, places: places, payouts: payouts, sessions: sessions,
		openNames: func(ctx context.Context) *names.Directory { return names.New(ctx, stores) }, logger: stores.Logger,
		healths: counting.New[struct{}, Health](countLimits), totals: counting.New[struct{}, totals](countLimits),
	}
}

// Close ends the counts that are under way. It may be called again.
func (s *Service) Close() {
	s.healths.Close()
	s.totals.Close()
}

// Routes returns the service's part of the API.
func (s *Service) Routes() []action.Binding {
	return []action.Binding{
		action.BindNoInput(readStatus, s.Status),
		action.BindNoInput(readHealth, s.Health),
		action.BindNoInput(readOverload, s.Overload),
		action.Bind(setOverload, s.SetOverload),
		action.Bind(readDashboard, s.Dashboard),
		action.Bind(readRemainders, s.Remainders),
	}
}

// Status is the health of all nodes, and of what they deliver.
type Status struct {
	Health
	AsOf     time.Time    `json:"as_of"`
	Nodes    []NodeStatus `json:"nodes" doc:"By name. A silent one is forgotten after a day."`
	Overload Overload     `json:"overload"`
	payouts.WebhookStatus
	payouts.HoldList
	ParkedBills int64 `json:"parked_bills" doc:"WeChat Pay bills that wait for a person."`

	PausedPlaces []campaigns.PausedPlaces `json:"paused_places,omitempty" doc:"Of the campaigns that have not ended."`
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

	DrawsFailedAt      time.Time `json:"draws_failed_at,omitzero" doc:"When the database or Redis last failed its draws."`
	DamageAt           time.Time `json:"damage_at,omitzero" doc:"When a damaged row last failed one of its draws."`
	DamagedCampaign    string    `json:"damaged_campaign,omitempty" doc:"The campaign of that draw."`
	HTTPS              bool      `json:"https,omitempty" doc:"It serves HTTPS itself."`
	CertificateExpires time.Time `json:"certificate_expires,omitzero"`
	DatabaseMember     string    `json:"database_member,omitempty" doc:"The member of the database's cluster that it writes to, if --db lists several."`

	DatabaseMemberSince time.Time           `json:"database_member_since,omitzero" doc:"When it began to write to that member."`
	DatabaseMembers     []sqldb.MemberState `json:"database_members,omitempty" doc:"How it finds each member, if --db lists several."`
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

var readStatus = action.Route("GET /status", action.View, "Say how the nodes and the deliveries are doing")

// Status says how the nodes and the deliveries are doing. If the database fails it, its Health
// still says so, beside the error. A [counting.Reader] may get earlier totals, or none yet.
func (s *Service) Status(ctx context.Context, actor action.Actor) (Status, error) {
	if err := readStatus.Check(actor); err != nil {
		return Status{}, err
	}
	e := &examination{names: s.openNames(ctx)}
	err := s.gather(ctx, actor, e)
	e.Health = s.examine(ctx, e, err)
	return e.Status, err
}

// gather reads the totals first, so that the rest is no older for having waited for them.
func (s *Service) gather(ctx context.Context, actor action.Actor, e *examination) (err error) {
	e.totals, err = s.sharedTotals(ctx, actor)
	e.AsOf, e.WebhookStatus = s.now().UTC(), payouts.WebhookStatus{Endpoints: slices.Clone(e.totals.backlogs)}
	if e.uncounted = errors.Is(err, counting.ErrUnderWay); err != nil && !e.uncounted {
		return err
	}
	if e.readOnly, err = s.db.ReadOnly(ctx); err != nil {
		return err
	}
	if e.HoldList, err = s.payouts.Holds(ctx, actor, payouts.HoldFilter{}); err != nil {
		return err
	}
	if e.ParkedBills, err = s.ledger.ParkedBills(ctx); err != nil {
		return err
	}
	if e.Overload, err = s.Overload(ctx, actor); err != nil {
		return err
	}
	if err := s.gatherCampaigns(ctx, e); err != nil {
		return err
	}
	e.Nodes, err = s.nodes(ctx, e.AsOf)
	return err
}

// gatherCampaigns goes on past a revision that cannot be read, since a status is needed most when something is broken.
func (s *Service) gatherCampaigns(ctx context.Context, e *examination) error {
	revisions, damaged, err := s.published.WithArchived().Rechecked(ctx, e.AsOf.Add(-watchedAfterEnd))
	if err != nil {
		return err
	}
	revisions = slices.DeleteFunc(revisions, func(r *config.Revision) bool { return e.AsOf.Sub(r.Campaign.End) > watchedAfterEnd })
	e.damaged = damaged
	e.campaigns, err = s.published.SummarizeAll(ctx, revisions)
	for _, c := range e.campaigns {
		if !c.Archived && e.AsOf.Before(c.End) {
			e.PausedPlaces = append(e.PausedPlaces, c.PausedPlaces...)
		}
	}
	return err
}

func (s *Service) nodes(ctx context.Context, now time.Time) ([]NodeStatus, error) {
	members, err := s.ledger.Members(ctx)
	nodes := make([]NodeStatus, len(members))
	for i, m := range members {
		nodes[i] = NodeStatus{m.Name, m.SeenAt, now.Sub(m.SeenAt) >= silentAfter, NodeReport{Parts: []PartReport{}, Sets: []SetReport{}}}
		if err := json.Unmarshal(m.Report, &nodes[i].NodeReport); err != nil {
			return nil, fmt.Errorf("read the report of node %s: %w", m.Name, err)
		}
	}
	return nodes, err
}
