package admin

import (
	"context"
	"io"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery"
	"github.com/redrain/redrain/poi"
)

// commands are the desk's methods that the command line and a node call, by
// topic. Each is promised for good, so what only pages and routes need stays out.
type commands interface {
	Plan(context.Context, Actor, *config.Campaign) (*Plan, error)
	PlanRollback(ctx context.Context, actor Actor, campaignID string) (*Plan, error)
	Publish(context.Context, Actor, *Plan) error
	Terms(context.Context, Actor, Ref) (*config.Revision, error)
	Imported(context.Context, Actor, *config.Campaign) (facts config.Facts, codes map[string]int64, err error)
	Prizes(context.Context, Actor, Ref) ([]PrizeStock, error)
	Pause(ctx context.Context, actor Actor, campaign, task string) (changed bool, err error)
	Resume(ctx context.Context, actor Actor, campaign, task string) (changed bool, err error)
	Books(context.Context, Actor, Ref) (lottery.Books, error)

	ImportDistricts(context.Context, Actor, io.Reader, poi.DistrictOptions) (poi.DistrictReport, error)
	ImportPOIs(context.Context, Actor, io.Reader, poi.ImportOptions) (poi.ImportReport, error)
	ImportUpload(context.Context, Actor, *poi.Upload) (poi.ImportReport, error)
	ImportCodes(context.Context, Actor, io.Reader, lottery.CodeOptions) (lottery.CodeReport, error)

	Orders(context.Context, Actor, OrderFilter) (OrderPage, error)
	Order(context.Context, Actor, Ref) (OrderHistory, error)
	MarkPaid(context.Context, Actor, Payment) (OrderHistory, error)
	MarkFailed(context.Context, Actor, Failure) (OrderHistory, error)
	RetryOrder(context.Context, Actor, Decision) (OrderHistory, error)
	CancelOrder(context.Context, Actor, Decision) (OrderHistory, error)
	Vouch(context.Context, Actor, Verdict) (OrderHistory, error)
	AcknowledgeOrder(context.Context, Actor, Acknowledgement) (OrderHistory, error)
	Coupon(context.Context, Actor, Code) (Coupon, error)
	Redeem(context.Context, Actor, Redemption) (Coupon, error)
	Unredeem(context.Context, Actor, Redemption) (Coupon, error)

	Holds(context.Context, Actor, HoldFilter) (HoldList, error)
	HoldPayouts(context.Context, Actor, HoldRequest) (HoldResult, error)
	ReleasePayouts(context.Context, Actor, HoldRequest) (HoldResult, error)
	WebhookStatus(context.Context, Actor) (WebhookStatus, error)
	Webhooks(context.Context, Actor, WebhookFilter) (WebhookPage, error)
	ReplayWebhooks(context.Context, Actor, Replay) (ReplayResult, error)
	EnableEndpoint(context.Context, Actor, EndpointRef) (Outcome, error)

	Block(context.Context, Actor, PlayerRef) (Outcome, error)
	Unblock(context.Context, Actor, PlayerRef) (Outcome, error)
	Erase(context.Context, Actor, PlayerRef) (Erased, error)

	Accounts(context.Context, Actor) (AccountList, error)
	AddAccount(context.Context, Actor, NewAccount) (Credentials, error)
	RemoveAccount(context.Context, Actor, Ref) (Account, error)
	ResetPassword(context.Context, Actor, PasswordReset) (Credentials, error)
	LinkKey(context.Context, Actor, Ref) (key string, err error)
	Tokens(context.Context, Actor) (TokenList, error)
	AddToken(context.Context, Actor, Grant) (NewToken, error)
	RevokeToken(context.Context, Actor, Ref) (Token, error)

	Status(context.Context, Actor) (Status, error)
	Overload(context.Context, Actor) (Overload, error)
	SetOverload(context.Context, Actor, OverloadStep) (Overload, error)
	AfterRestore(context.Context, Actor, Restoration) (lottery.Standstill, error)
}
