package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/app/node"
)

// maxSampledSets keeps the start quick on a deployment with thousands of sets.
const maxSampledSets = 16

// localData reads the deployment's stores for a rehearsal, and makes neither a store nor a secret.
type localData struct{ *env }

// existing returns nil if the default folder holds no data. A --data or --db that holds none is a mistake.
func (l localData) existing(ctx context.Context) (_ *node.Stores, err error) {
	if l.stores != nil {
		return l.stores, nil
	}
	settings := l.settings()
	switch exists, err := node.Exists(ctx, settings); {
	case err != nil, !exists && l.Data == "" && l.DB == "":
		return nil, err
	case !exists:
		return l.openExisting()
	}
	settings.AppSecret = rand.Text() // with any secret at hand, the stores make none of their own
	l.stores, err = node.OpenStores(ctx, settings)
	return l.stores, err
}

func (l localData) Secret(ctx context.Context) (string, error) {
	stores, err := l.existing(ctx)
	if stores == nil {
		return "", err
	}
	return stores.Campaigns.KeptSecret(ctx, "app")
}

func (l localData) Places(ctx context.Context, campaign string, size int, seed uint64) (places []geo.Point, err error) {
	stores, err := l.existing(ctx)
	if stores == nil {
		return nil, err
	}
	grounds, err := groundsOf(ctx, stores, campaign)
	if err != nil {
		return nil, err
	}
	random := mathrand.New(mathrand.NewPCG(seed, 0))
	random.Shuffle(len(grounds), func(i, j int) { grounds[i], grounds[j] = grounds[j], grounds[i] })
	grounds = grounds[:min(len(grounds), maxSampledSets)]
	for _, g := range grounds {
		sample, err := stores.Places.Sample(ctx, g.set, size/len(grounds), random, g.covers)
		if err != nil {
			return nil, err
		}
		places = append(places, sample...)
	}
	return places, nil
}

// ground is the part of a set on which players can be expected.
type ground struct {
	set    string
	covers func(district string) bool
}

// groundsOf returns those of a campaign's tasks or, without a campaign, all sets.
func groundsOf(ctx context.Context, stores *node.Stores, campaign string) (grounds []ground, err error) {
	if campaign == "" {
		sets, err := stores.Places.Sets(ctx)
		for _, set := range sets {
			grounds = append(grounds, ground{set.ID, func(string) bool { return true }})
		}
		return grounds, err
	}
	revision, err := stores.Desk.Terms(ctx, owner(), admin.Ref{ID: campaign})
	if err != nil {
		return nil, fmt.Errorf("in the local data, %w; name the server's with --data or --db, or give --around", err)
	}
	for i := range revision.Campaign.Tasks {
		task := &revision.Campaign.Tasks[i]
		grounds = append(grounds, ground{task.Set, func(district string) bool { return revision.Covers(task, district) }})
	}
	return grounds, nil
}
