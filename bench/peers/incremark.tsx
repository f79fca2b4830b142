import { IncremarkContent } from '@incremark/react';
import '@incremark/theme/styles.css';
import { mount } from './drive';

const options = { gfm: true };

mount((text, done) => <IncremarkContent content={text} isFinished={done} incremarkOptions={options} />);
