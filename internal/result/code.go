package result

import "strings"

// A Code names a kind of notice or error. Scripts and tests match the code, so that the wording is free to improve.
// A code that has been released keeps its meaning. Each one is listed in docs/codes.md.
type Code string

// These are the codes of notices about the tests.
const (
	CodeFlakyTest         Code = "flaky-test"
	CodeFlakySetup        Code = "flaky-setup"
	CodeNeedsSkippedTest  Code = "needs-skipped-test"
	CodeTestsSkipped      Code = "tests-skipped"
	CodeNoTestRan         Code = "no-test-ran"
	CodeSchemataSensitive Code = "schemata-sensitive"
	CodeSuiteNeedsRebuild Code = "suite-needs-rebuild"
	CodeSerial            Code = "serial"
	CodeShuffleIgnored    Code = "shuffle-ignored"
)

// These are the codes of notices about the sandbox.
const (
	CodeSandboxDenied       Code = "sandbox-denied"
	CodeTempHoldsCode       Code = "temp-holds-code"
	CodeUnprotectedServices Code = "unprotected-services"
	CodeNoLandlock          Code = "no-landlock"
	CodeModeRestored        Code = "mode-restored"
)

// These are the codes of notices about the run as a whole.
const (
	CodeShortTimeout          Code = "short-timeout"
	CodeMutatesTesting        Code = "mutates-testing"
	CodeRuntimePackage        Code = "runtime-package"
	CodeSourceChanged         Code = "source-changed"
	CodeEquivalenceIncomplete Code = "equivalence-incomplete"
	CodeIdleIgnore            Code = "idle-ignore"
	CodeIgnoreHidesKills      Code = "ignore-hides-kills"
	CodeLongRun               Code = "long-run"
	CodeIdleInclude           Code = "idle-include"
	CodeBinaryDiff            Code = "binary-diff"
	CodeFileNotBuilt          Code = "file-not-built"
	CodeOldTestsUnknown       Code = "old-tests-unknown"
	CodeKillsLost             Code = "kills-lost"
	CodeModuleLeftOut         Code = "module-left-out"
)

// These are the codes of gates and other checks that ran to their end, and failed.
const (
	CodeScoreTooLow    Code = "score-too-low"
	CodeNewUndetected  Code = "new-undetected"
	CodeNotDetected    Code = "not-detected"
	CodeNotJudged      Code = "not-judged"
	CodeBackendsDiffer Code = "backends-differ"
	CodeWrongProof     Code = "wrong-proof"
	CodeVariantDiffers Code = "variant-differs"
)

// These are the codes of wrong usage and configuration.
const (
	CodeBadFlag          Code = "bad-flag"
	CodeBadTestFlag      Code = "bad-test-flag"
	CodeBadConfig        Code = "bad-config"
	CodeGoUnusable       Code = "go-unusable"
	CodeNoModule         Code = "no-module"
	CodeNoPackage        Code = "no-package"
	CodeNoTests          Code = "no-tests"
	CodeBadIgnoreComment Code = "bad-ignore-comment"
	CodeUnknownMutant    Code = "unknown-mutant"
	CodeNoDiffBase       Code = "no-diff-base"
	CodeBadDiff          Code = "bad-diff"
	CodeChangeLeftOut    Code = "change-left-out"
	CodeBadCoverProfile  Code = "bad-cover-profile"
	CodeBadReportFile    Code = "bad-report-file"
	CodeBadOutput        Code = "bad-output"
	CodeShardsDoNotFit   Code = "shards-do-not-fit"
	CodeBadStore         Code = "bad-store"
	CodeNoLastRun        Code = "no-last-run"
	CodeBadManifest      Code = "bad-manifest"
)

// These are the codes of runs that could not begin or could not end.
const (
	CodeBuildFails  Code = "build-fails"
	CodeTestsFail   Code = "tests-fail"
	CodeUnfinished  Code = "unfinished"
	CodeInterrupted Code = "interrupted"
)

// Label returns text as it is shown to people, with the code in brackets at the end of its first line.
// The later lines of a message often quote a test's output, after which the code would be lost.
func (c Code) Label(text string) string {
	if c == "" {
		return text
	}
	first, _, _ := strings.Cut(text, "\n")
	first = strings.TrimSuffix(first, ":")
	return first + " [" + string(c) + "]" + text[len(first):]
}
