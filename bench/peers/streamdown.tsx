import { code } from '@streamdown/code';
import { Streamdown } from 'streamdown';
import 'streamdown/styles.css';
import { mount } from './drive';

const plugins = { code };
const draw = mount((text, done) => (
  <Streamdown plugins={plugins} isAnimating={!done}>
    {text}
  </Streamdown>
));

// In the minimal extension, the host posts each delta.
let text = '';
addEventListener('message', ({ data }) =>
  draw((text = data.delta === undefined ? data.whole : text + data.delta), data.delta === undefined),
);
