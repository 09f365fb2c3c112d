package naming

import "testing"

func TestConversions(t *testing.T) {
	for _, c := range []struct{ goName, snake, camel, unexported string }{
		{"GetHTTPStatusV2", "get_http_status_v2", "GetHTTPStatusV2", "getHTTPStatusV2"},
		{"ListIDs", "list_ids", "ListIDs", "listIDs"},
		{"IDsByURL", "ids_by_url", "IDsByURL", "idsByURL"},
		{"S3Upload", "s3_upload", "S3Upload", "s3Upload"},
		{"OAuth2Token", "oauth2_token", "Oauth2Token", "oauth2Token"},
		{"APIUsage", "api_usage", "APIUsage", "apiUsage"},
		{"ping", "ping", "Ping", "ping"},
		{"Größe_X", "größe_x", "GrößeX", "größe_X"},
	} {
		if snake := Snake(c.goName); snake != c.snake || Camel(snake) != c.camel || Unexport(c.goName) != c.unexported {
			t.Errorf("%s: got %s, %s, %s", c.goName, snake, Camel(snake), Unexport(c.goName))
		}
	}
}
