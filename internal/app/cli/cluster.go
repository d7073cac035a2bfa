package cli

import (
	"errors"
	"fmt"

	"github.com/redrain/redrain/internal/app/cluster"
	"github.com/redrain/redrain/internal/app/node"
)

// clusterFlags join a server to others on the same database.
type clusterFlags struct {
	Follow        []string `placeholder:"URL" help:"Take segments from these nodes instead of building them."`
	Advertise     string   `placeholder:"URL" help:"Join the nodes among which players are routed, at this address."`
	ClusterSecret string   `placeholder:"TEXT" help:"Shared by all nodes. Without it, none can follow this one or send it draws."`
}

func (f *clusterFlags) joined() bool { return len(f.Follow) > 0 || f.Advertise != "" }

// Validate is called by kong, and also tidies the addresses.
func (f *clusterFlags) Validate() (err error) {
	if err := cluster.Secret(f.ClusterSecret).Check(); err != nil && (f.joined() || f.ClusterSecret != "") {
		return err
	}
	for i, source := range f.Follow {
		if f.Follow[i], err = cluster.ParseAddress(source); err != nil {
			return fmt.Errorf("--follow %w", err)
		}
	}
	if f.Advertise != "" {
		if f.Advertise, err = cluster.ParseAddress(f.Advertise); err != nil {
			return fmt.Errorf("--advertise %w", err)
		}
	}
	return nil
}

func (f *clusterFlags) join(settings *node.Settings) error {
	if f.joined() && settings.DatabaseURL == "" {
		return errors.New("--follow and --advertise need --db, since all nodes draw from one ledger in MySQL")
	}
	settings.Cluster.Secret, settings.Cluster.Follow, settings.Cluster.Advertise = cluster.Secret(f.ClusterSecret), f.Follow, f.Advertise
	return nil
}
