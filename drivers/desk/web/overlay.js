import { overlay } from './graphics/index.js';
import { follow } from './stream.js';

const { render, linked } = overlay(document.body);
follow('overlay', render, linked);
