package apptest

import (
	double "github.com/redrain/redrain/internal/testrig/wechatdouble"
	"github.com/redrain/redrain/lottery"
)

// PayThrough returns the settings with which a node pays through a double.
func PayThrough(pay *double.Server) *lottery.WeChatSettings {
	return &lottery.WeChatSettings{
		MerchantID: double.MerchantID, AppID: double.AppID, Serial: double.Serial, APIv3Key: double.APIv3Key, BaseURL: pay.URL,
		PrivateKeyFile: pay.PrivateKeyFile, PublicKeyFiles: map[string]string{double.PublicKeyID: pay.PublicKeyFile},
	}
}
