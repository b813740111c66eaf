import { call, get } from './api.js';
import { conditions } from './conditions.js';
import { attrs, drawn, el } from './dom.js';
import { hint, key, notify, pairs, panel } from './parts.js';
import { stepStrip } from './strip.js';
import { styleInWords } from './style.js';
import { count, date, sentence, span, title } from './words.js';

const sources = new Map([['ai-planner', 'Model'], ['hybrid', 'Library, adapted'], ['operator-library', 'Library'], ['builtin', 'Built-in']]);

function entry(t) {
  return el('article.entry',
    el('div.stack',
      el('div.bar', el('h3', t.name), attrs(el('.source', sources.get(t.source) ?? t.source), { 'data-source': t.source }),
        el('.dim', span(t.durationRange.min, t.durationRange.max)), t.priority === 'incident' && el('.amber', 'Interrupts')),
      hint(t.applicability.description || t.description),
      conditions(t.applicability)),
    stepStrip(t.steps));
}

function overview({ revision, sessionType, templates, planning, usage, expired, expiresAt }) {
  if (expired) return el('.dim', `The plan expired on ${date(expiresAt)}: plans are kept for 7 days. A new one is made when a rig checks in.`);
  if (!templates.length) return el('.dim', 'No plan yet. One is made when a rig checks in.');
  const bySource = [...sources].map(([source, words]) => [words, templates.filter(t => t.source === source).length]).filter(([, n]) => n);
  const tokens = (usage?.inputTokens ?? 0) + (usage?.outputTokens ?? 0);
  return [
    el('b', [`Revision ${revision}`, title(sessionType), count(templates.length, 'template')].filter(Boolean).join(' · ')),
    hint([...bySource.map(([words, n]) => `${words}: ${n}`), tokens && count(tokens, 'token')].filter(Boolean).join(' · ')),
    planning && el('p.amber.planning', 'A model’s plan is on its way. This one stays on air until then.'),
  ];
}

function dropped(list = []) {
  const what = ({ template, step }) => (step && step !== 'all' ? `${template} (${step})` : template);
  return list.length > 0 && el('section.panel.dropped', el('h2', `Dropped or repaired: ${list.length}`),
    pairs('dl.pairs.wordy', list.map(item => [what(item), sentence(item.reason)])));
}

export function planTab(_site, path) {
  const [summary, trouble, templates, rest] = [el('div.fill.overview'), el('p.warning'), el('div.stack.templates'), el('div.stack')];
  const filter = attrs(el('input.filter'), { type: 'search', placeholder: 'Find a template', 'aria-label': 'Find a template' });
  const showSummary = drawn(summary, overview);
  const showRest = drawn(rest, (list, style) => [dropped(list), styleInWords('The Style that the model drew from the notes and the summary', style)]);
  const showTemplates = drawn(templates, (all, wanted) => {
    const entries = all.map(entry).filter(node => node.textContent.toLowerCase().includes(wanted));
    return all.length > 0 && panel('', entries.length ? entries : el('p.empty', 'No template matches.'));
  });
  const toDropped = key('to-dropped', '', () => rest.scrollIntoView());
  let plan;

  function show() {
    const cause = plan.trouble || plan.fallback;
    trouble.textContent = cause ? `The model’s plan was not used. ${sentence(cause)}` : '';
    filter.hidden = !plan.templates.length;
    toDropped.hidden = !plan.dropped?.length;
    toDropped.textContent = `Dropped: ${plan.dropped?.length}`;
    showSummary(plan);
    showTemplates(plan.templates, filter.value.trim().toLowerCase());
    showRest(plan.dropped, plan.style);
  }

  const replan = key('replan', 'Replan', async () => {
    plan = await call('POST', `${path}/replan`);
    show();
    notify(plan.planning ? 'A new plan was asked for' : 'Replanned');
  });
  filter.addEventListener('input', show);
  return {
    node: el('div.stack.reading', panel('', el('div.bar', summary, filter, toDropped, replan), trouble), templates, rest),
    async receive(session) {
      plan = await get(`${path}/plan`);
      replan.disabled = !session.checkin || Boolean(session.closed);
      show();
    },
  };
}
