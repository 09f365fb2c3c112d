package effects

import (
	"go/constant"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"
)

const runtimePath = "github.com/toolgen/toolgen/tool"

// opaquePackages are not entered. Logging and metrics are not writes; the writes of
// the database and HTTP libraries are recognized at their API; the rest are large,
// and write only their own caches and temporary files.
var opaquePackages = []string{
	"go.uber.org/zap", "github.com/rs/zerolog", "github.com/sirupsen/logrus", "github.com/golang/glog", "k8s.io/klog", "gopkg.in/natefinch",
	"go.opentelemetry.io", "github.com/prometheus", "github.com/getsentry",
	"github.com/jackc", "github.com/lib/pq", "github.com/jmoiron/sqlx", "modernc.org", "gorm.io", "github.com/uptrace/bun",
	"github.com/go-resty/resty", "resty.dev",
	"google.golang.org/grpc", "google.golang.org/protobuf", "golang.org/x",
}

func isOpaquePackage(path string) bool {
	return path == runtimePath || slices.ContainsFunc(opaquePackages, func(prefix string) bool { return strings.HasPrefix(path+"/", prefix+"/") })
}

// isOpaqueFile reports whether a file in the module cache belongs to an opaque package.
func isOpaqueFile(filename string) bool {
	_, path, isCached := strings.Cut(filepath.ToSlash(filename), "/pkg/mod/")
	module, _, _ := strings.Cut(path, "@")
	return isCached && isOpaquePackage(module)
}

var (
	// sqlRunner matches the functions that execute SQL in database/sql, pgx, sqlx, GORM and bun.
	sqlRunner = regexp.MustCompile(`^(Must)?(Named)?(Exec|Query|Queue$|Get|Select|Raw$|NewRaw$)`)
	// sqlCarrier matches the functions whose result stands for the SQL in their last argument.
	sqlCarrier = regexp.MustCompile(`^(Prepare(x|Named)?(Context)?|(Named)?Stmtx?(Context)?|Rebind)$`)
	// sqlLibrary matches the packages whose sqlRunner functions are not entered.
	sqlLibrary = regexp.MustCompile(`^(database/sql|github\.com/(jackc|jmoiron/sqlx|uptrace/bun)|gorm\.io)\b`)

	// builderWrite matches the methods of query builders that write whatever their arguments.
	builderWrite = regexp.MustCompile(`^\(\*?(` +
		`gorm\.io/gorm\.DB\)\.(Create|CreateInBatches|FirstOrCreate|Save|Updates?|UpdateColumns?|Delete)|` +
		`github\.com/uptrace/bun\.(Insert|Update|Delete|Merge)Query\)\.(Exec|Scan)|` +
		`github\.com/Masterminds/squirrel\.(Insert|Update|Delete)Builder\)\.(Exec|Query|ToSql|MustSql)\w*` +
		`)$`)
	restyWrite = regexp.MustCompile(`^\(\*(github\.com/go-resty/resty|resty\.dev)[^)]*\.Request\)\.(Put|Patch|Delete)$`)
)

// fileWrites maps the functions of package os, and the methods of os.Root, to what they do.
var fileWrites = map[string]string{
	"WriteFile": "a file write", "Create": "a file write", "OpenFile": "a file write", "Truncate": "a file write", "CopyFS": "a file write",
	"Rename": "a file rename", "Link": "a file write", "Symlink": "a file write", "Remove": "a file removal", "RemoveAll": "a file removal",
}

// classifyCall describes the write that a call makes by itself, or returns "".
func (f *frame) classifyCall(callee *types.Func, site *ssa.CallCommon) string {
	if callee == nil || callee.Pkg() == nil {
		return ""
	}
	path, name, receiver := callee.Pkg().Path(), callee.Name(), getReceiverName(callee)
	switch {
	case f.writeTools[callee] != "":
		return describeTool(f.writeTools[callee])
	case path == "net/http" && strings.HasPrefix(name, "NewRequest"):
		return describeHTTPWrite(f.evaluateValue(site.Args[len(site.Args)-3], 0)) // (method, url, body)
	case (path == "os" || path == "io/ioutil") && (receiver == "" || receiver == "Root") && fileWrites[name] != "":
		return f.classifyFileCall(callee, site)
	case name == "CopyFrom" && isDatabaseCall(callee):
		return "an SQL COPY"
	case sqlRunner.MatchString(name) && (sqlLibrary.MatchString(path) || site.IsInvoke() && (!strings.HasPrefix(name, "Get") || isSQLGet(callee))):
		for _, arg := range site.Args {
			for _, text := range f.evaluateValue(arg, 0).getTexts() {
				if verb := findModifyingVerb(text); verb != "" {
					return "an SQL " + verb
				}
			}
		}
	case builderWrite.MatchString(callee.FullName()):
		return "an SQL write"
	case restyWrite.MatchString(callee.FullName()):
		return "an HTTP " + strings.ToUpper(name)
	}
	return ""
}

// isSQLGet distinguishes sqlx's Get(dest, query, args...) from a getter.
func isSQLGet(fn *types.Func) bool {
	return (fn.Name() == "Get" || fn.Name() == "GetContext") && fn.Signature().Variadic()
}

// isDatabaseCall reports whether fn belongs to pgx, or takes one of its types as sqlc's DBTX does.
func isDatabaseCall(fn *types.Func) bool {
	return strings.Contains(fn.FullName()+fn.Signature().String(), "github.com/jackc/")
}

func (f *frame) classifyFileCall(callee *types.Func, site *ssa.CallCommon) string {
	args := site.Args[len(site.Args)-callee.Signature().Params().Len():]
	pathArg := args[0]
	switch callee.Name() {
	case "Rename", "Link", "Symlink":
		pathArg = args[1]
	case "OpenFile":
		writeFlags := getIntConstant(callee.Pkg(), "O_WRONLY") | getIntConstant(callee.Pkg(), "O_RDWR")
		if !slices.ContainsFunc(f.evaluateValue(args[1], 0).getTexts(), func(text string) bool {
			flags, _ := strconv.ParseInt(text, 10, 64)
			return flags&writeFlags != 0
		}) {
			return ""
		}
	}
	if slices.ContainsFunc(f.evaluateValue(pathArg, 0).getTexts(), isScratchPath) {
		return ""
	}
	return fileWrites[callee.Name()]
}

func getIntConstant(pkg *types.Package, name string) int64 {
	n, _ := constant.Int64Val(pkg.Scope().Lookup(name).(*types.Const).Val())
	return n
}

// isScratchPath reports whether path is that of a temporary file or a log.
func isScratchPath(path string) bool {
	return strings.HasPrefix(path, temporaryPath) || strings.HasSuffix(strings.TrimSuffix(path, unknownText), ".log")
}

// classifyStore recognizes the fields that choose a request's method or a call's tool.
func (f *frame) classifyStore(store *ssa.Store) write {
	field, ok := store.Addr.(*ssa.FieldAddr)
	if !ok || getVariable(field) == nil {
		return write{}
	}
	switch field.X.Type().String() + "." + getVariable(field).Name() {
	case "*net/http.Request.Method":
		return write{describeHTTPWrite(f.evaluateValue(store.Val, 0)), "http.Request", store.Pos()}
	case "*" + runtimePath + ".Call.Name":
		for _, name := range f.evaluateValue(store.Val, 0).getTexts() {
			if f.writeNames[name] {
				return write{describeTool(name), "tool.Call", store.Pos()}
			}
		}
	}
	return write{}
}

func describeTool(name string) string { return "the tool " + name + ", which writes" }

func describeHTTPWrite(method value) string {
	for _, text := range method.getTexts() {
		if text == "PUT" || text == "PATCH" || text == "DELETE" {
			return "an HTTP " + text
		}
	}
	return ""
}

// isSignificant reports whether text can cause or prevent a finding in a dependency.
func isSignificant(text string) bool {
	return slices.Contains([]string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "true", "false"}, text) ||
		isScratchPath(text) || findModifyingVerb(text) != ""
}
