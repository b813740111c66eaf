// The self-test's findings, as they come.
import { byId, el, list, text } from '../../web/dom.js';
import { sentence, status } from './fields.js';

const good = { ok: true, warning: false, FAILED: false };

const showChecks = list(byId('checks'), check => check.name, () => {
  const node = el('li.status');
  return { node, update: check => status(node, good[check.verdict], `${check.name}: ${check.verdict}. ${sentence(check.detail)}`) };
});

export function showTrial({ trial = {} }) {
  showChecks(trial.findings ?? []);
  byId('verdict').hidden = !trial.running && !trial.summary;
  status(byId('verdict'), trial.running ? undefined : trial.passed, trial.running ? 'Testing…' : trial.summary);
  byId('trial-report').hidden = !trial.text;
  text(byId('trial-text'), trial.text);
  byId('self-test').disabled = byId('go-live').disabled = Boolean(trial.running);
}
