package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/app/signin"
	"github.com/redrain/redrain/internal/app/token"
)

type tokenCommand struct {
	User     *string       `arg:"" optional:"" help:"The player's id. With --guest, a new one is made up if it is left out."`
	Guest    bool          `help:"Make a guest, who draws only where a campaign takes guests, and wins no cash."`
	Lifetime time.Duration `default:"24h" help:"How long the token lasts."`
	OpenID   string        `name:"openid" placeholder:"ID" help:"The player's id at WeChat, for tasks that pay through it."`
	Groups   []string      `name:"group" sep:"none" placeholder:"NAME" help:"A group that the player is in, for what has an audience. Repeat it for more."`
}

func (*tokenCommand) Help() string {
	return examples("token ann", "token ann --lifetime 15m", "token ann --group member --group staff", "token --guest")
}

// Validate is called by kong.
func (c *tokenCommand) Validate() error {
	if c.User == nil && !c.Guest {
		return errors.New(`expected "<user>", or --guest`)
	}
	return nil
}

func (c *tokenCommand) Run(e *env) error {
	if c.Lifetime < time.Second {
		return errors.New("--lifetime must be at least 1s")
	}
	for _, name := range c.Groups {
		if config.NewGroups(name) == "" {
			return fmt.Errorf("--group must be text of 1 to 128 bytes without control characters, not %.40q", name)
		}
	}
	secret, err := e.appSecret()
	if err != nil {
		return err
	}
	player := token.Player{ID: signin.NewGuest().ID, OpenID: c.OpenID, Groups: config.NewGroups(c.Groups...), Guest: c.Guest}
	if c.User != nil {
		player.ID = *c.User
	}
	signed, err := token.NewKeyring(secret, "", e.now).WithAudience(e.TokenAudience).Sign(player, c.Lifetime)
	if err != nil {
		return err
	}
	return e.print(map[string]string{"user": player.ID, "token": signed}, func(t *text) { t.line("%s", signed) })
}

type secretCommand struct{}

func (*secretCommand) Help() string { return examples("secret --data /srv/redrain") }

func (*secretCommand) Run(e *env) error {
	secret, err := e.appSecret()
	if err != nil {
		return err
	}
	return e.print(map[string]string{"secret": secret}, func(t *text) { t.line("%s", secret) })
}

// appSecret opens the database only when no flag gives the secret.
func (e *env) appSecret() (string, error) {
	if e.AppSecret != "" {
		return e.AppSecret, nil
	}
	stores, err := e.openOrWarn()
	if err != nil {
		return "", err
	}
	return stores.AppSecret, nil
}
