package racecontrol

import (
	"net/http"

	"github.com/director/director/drivers/racecontrol/internal/wire"
)

const (
	sessionPath  = "/api/sessions/{raceSessionId}"
	directorPath = "/api/director/v1/sessions/{raceSessionId}"
)

func (h *Handler) addRoutes() {
	h.addCenterRoutes()
	h.addSessionRoutes()
	h.addDirectorRoutes()
	h.addPages()

	handle(h, route{on: "GET /healthz", does: "Check that the store answers", public: true}, h.health)
	h.mux.Handle("GET /metrics", h.metrics.handler())
	h.mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, r *http.Request) { h.reply(w, r, http.StatusOK, h.spec) })
}

func (h *Handler) addCenterRoutes() {
	handle(h, route{on: "GET /api/auth/user", does: "Say who the caller is", stewards: true}, h.getUser)
	handle(h, route{on: "GET /api/features", does: "Say which models and services are configured"}, h.getFeatures)
	handle(h, route{on: "GET /api/center", does: "Read the centre"}, h.getCenter)
	handle(h, route{on: "PATCH /api/center", does: "Change the given fields of the centre", admin: true, typed: true}, h.editCenter)
	handle(h, route{on: "GET /api/lessons", does: "Say how each template fared in past broadcasts"}, h.getLessons)
	handle(h, route{on: "POST /api/summary-drafts", does: "Draft a session summary", typed: true}, h.draftSummary)

	handle(h, route{on: "GET /api/tokens", does: "List the tokens", admin: true}, h.listTokens)
	handle(h, route{on: "POST /api/tokens", does: "Make a token, which is shown only once", admin: true, typed: true, status: http.StatusCreated}, h.createToken)
	handle(h, route{on: "DELETE /api/tokens/{tokenId}", does: "Revoke a token", admin: true}, h.revokeToken)

	handle(h, route{on: "GET /api/library", does: "Export the library"}, h.exportLibrary)
	handle(h, route{on: "POST /api/library", does: "Import one sequence or a list, replacing those with the same ids", admin: true, large: true, query: []string{"dryRun", "unchecked"}}, h.importLibrary)
	handle(h, route{on: "GET /api/library/{sequenceId}", does: "Read a sequence"}, h.getSequence)
	handle(h, route{on: "PUT /api/library/{sequenceId}", does: "Add or replace a sequence", admin: true, query: []string{"unchecked"}}, h.putSequence)
	handle(h, route{on: "DELETE /api/library/{sequenceId}", does: "Delete a sequence that no other calls", admin: true, query: []string{"unchecked"}}, h.deleteSequence)
}

func (h *Handler) addSessionRoutes() {
	page := []string{"limit", "before"}
	handle(h, route{on: "GET /api/sessions", does: "List the race sessions, newest first, that hold each word of q", query: append(page, "q")}, h.listSessions)
	handle(h, route{on: "POST /api/sessions", does: "Make a race session, or copy one", typed: true, headers: []string{repeatHeader}, status: http.StatusCreated}, h.createSession)
	handle(h, route{on: "GET " + sessionPath, does: "Read a session"}, h.getSession)
	handle(h, route{on: "PATCH " + sessionPath, does: "Change the given fields of a session, live or not", typed: true}, h.editSession)
	handle(h, route{on: "DELETE " + sessionPath, does: "Delete a session and its history", admin: true}, h.deleteSession)
	handle(h, route{on: "GET " + sessionPath + "/plan", does: "Read the current plan"}, h.getPlan)
	handle(h, route{on: "POST " + sessionPath + "/replan", does: "Ask for a new plan", status: http.StatusAccepted}, h.replan)
	handle(h, route{on: "GET " + sessionPath + "/history", does: "Read the latest of what was decided and aired, oldest first", query: append(page, "demo")}, h.getHistory)
	handle(h, route{on: "POST " + sessionPath + "/history", does: "Upload what aired; doing so twice changes nothing", large: true}, h.uploadHistory)
	handle(h, route{on: "GET " + sessionPath + "/scorecard", does: "Score a broadcast, by default the real one with the result", query: []string{"broadcast"}}, h.getScorecard)
	handle(h, route{on: "GET " + sessionPath + "/broadcasts", does: "List the session's broadcasts, latest first"}, h.listBroadcasts)
	handle(h, route{on: "GET " + sessionPath + "/broadcasts/{broadcastId}/report", does: "Fetch the report that the rig wrote"}, h.getReportPage)
	handle(h, route{on: "GET " + sessionPath + "/entries", does: "Read the entry list"}, h.getEntries)
	handle(h, route{on: "PUT " + sessionPath + "/entries", does: "Replace the entry list with a CSV or .xlsx file", large: true, query: []string{"columns", "points"}}, h.putEntries)
	handle(h, route{on: "POST " + sessionPath + "/entries/columns", does: "Say which of a file's columns would be taken for what", large: true, query: []string{"columns"}}, h.readColumns)
	handle(h, route{on: "DELETE " + sessionPath + "/entries", does: "Remove the entry list"}, h.deleteEntries)
	handle(h, route{on: "GET " + sessionPath + "/entries.csv", does: "Download the entry list, or with after=true the next round's", query: []string{"after"}}, h.downloadEntries)
	handle(h, route{on: "DELETE " + sessionPath + "/carried", does: "Begin a season: start from the entry list's own points"}, h.deleteCarried)
	handle(h, route{on: "GET /api/results", does: "Name the latest sessions, newest first", stewards: true}, h.listRounds)
	handle(h, route{on: "GET " + sessionPath + "/results", does: "Read every result, and the championship", stewards: true}, h.getResults)
	handle(h, route{on: "POST " + sessionPath + "/results", does: "Make or undo a ruling, or rename or leave out a result", stewards: true, typed: true}, h.amendResults)
	handle(h, route{on: "GET " + sessionPath + "/feedback", does: "Read the latest feedback, oldest first", query: page[:1]}, h.getFeedback)
	handle(h, route{on: "POST " + sessionPath + "/feedback", does: "Like, skip or override a sequence or a template", typed: true, status: http.StatusCreated}, h.addFeedback)
}

func (h *Handler) addDirectorRoutes() {
	force, checkin, checkinID := []string{wire.ForceHeader}, []string{wire.CheckinHeader}, []string{"checkinId"}
	handle(h, route{on: "POST " + sessionPath + "/rig/checkin", does: "Check a rig in, or update its brief", large: true, headers: force}, h.rigCheckIn)
	handle(h, route{on: "POST " + sessionPath + "/rig/next", does: "Decide a rig's next sequence", frequent: true, headers: checkin}, h.rigNext)
	handle(h, route{on: "POST " + sessionPath + "/rig/report", does: "Report what aired, renew the lease and fetch orders", frequent: true, large: true, headers: checkin}, h.rigReport)

	handle(h, route{on: "GET /api/director/v1/sessions", does: "List the sessions that can be joined", query: []string{"centerId"}}, h.listOpenSessions)
	handle(h, route{on: "POST " + directorPath + "/checkin", does: "Check the original client in", large: true, headers: force}, h.originalCheckIn)
	handle(h, route{on: "PATCH " + directorPath + "/checkin", does: "Update its capabilities", headers: checkin}, h.originalRefresh)
	handle(h, route{on: "DELETE " + directorPath + "/checkin", does: "Wrap, from either client", headers: checkin}, h.wrap)
	handle(h, route{on: "POST " + directorPath + "/sequences/next", does: "Decide its next sequence: 204 for none yet, 410 to stop", headers: checkin, query: checkinID, buried: true}, h.originalNext)
	handle(h, route{on: "GET " + directorPath + "/templates", does: "List the templates: 204 while the first are being planned", query: checkinID}, h.originalTemplates)
	handle(h, route{on: "POST " + directorPath + "/commands", does: "Queue a command for the director", typed: true, status: http.StatusCreated}, h.addCommand)
	handle(h, route{on: "GET /api/director/v1/sequences", does: "List the library", query: []string{"centerId", "category"}}, h.originalLibrary)
	handle(h, route{on: "GET /api/director/v1/sequences/{sequenceId}", does: "Read a sequence with its defaults filled"}, h.originalSequence)
	handle(h, route{on: "POST /api/telemetry/events", does: "Report incidents, passes and flags", status: http.StatusAccepted}, h.addTelemetry)
	handle(h, route{on: "POST /api/publisher/sessions/{raceSessionId}/register", does: "Say who sits in a rig", typed: true}, h.registerDriver)
	handle(h, route{on: "GET /api/drivers", does: "List the drivers of the centre's sessions"}, h.listDrivers)
	handle(h, route{on: "POST /api/tts", does: "Speak a line"}, h.speak)
	handle(h, route{on: "PATCH /api/auth/user/voice", does: "Choose the caller's voice"}, h.setVoice)
}
